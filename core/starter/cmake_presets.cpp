#include "core/starter/cmake_presets.hpp"

#include <algorithm>
#include <array>

#include "core/base/format.hpp"
#include "core/starter/build_words.hpp"
#include "core/starter/text_search.hpp"

namespace archgrid {
namespace {

constexpr std::size_t max_preset_files = 20;
constexpr std::size_t max_presets = 1000;

std::vector<Node> configure_presets_in(const ProjectTree& tree, const std::string& folder) {
  std::vector<Node> presets;
  Strings files{path_within(folder, "CMakePresets.json")};
  for (std::size_t index = 0; index < std::min(files.size(), max_preset_files); ++index) {
    const auto document = tree.document(files[index]);
    if (!document) continue;
    for (const auto& preset : entry_or_nothing(*document, "configurePresets").children) presets.push_back(preset);
    for (const auto& included : entry_or_nothing(*document, "include").children)
      append_distinct(files, path_within(folder_of(files[index]), included.content));
  }
  if (presets.size() > max_presets) presets.resize(max_presets);
  return presets;
}

/// A preset and its ancestors, each once, in the order in which their values win.
void add_lineage(const std::vector<Node>& presets, const Node& preset, std::vector<const Node*>& lineage) {
  if (contains(lineage, &preset)) return;
  lineage.push_back(&preset);
  for (const Node& parent_name : entry_or_nothing(preset, "inherits").one_or_many()) {
    for (const auto& parent : presets) {
      if (entry_or_nothing(parent, "name").content == parent_name.content) add_lineage(presets, parent, lineage);
    }
  }
}

void add_unset_values(const Node& map, std::map<std::string, std::string>& values) {
  for (const auto& entry : map.children) {
    if (!text_has(entry.key, R"(^\w+$)")) continue;
    values.try_emplace(entry.key, entry.children.empty() ? entry.content : entry_or_nothing(entry, "value").content);
  }
}

bool is_for_another_system(const Node* preset) {
  const auto& condition = entry_or_nothing(*preset, "condition");
  return text_has(entry_or_nothing(*preset, "name").content, "(?i)windows|msvc|macos|apple") ||
         text_has(entry_or_nothing(*preset, "generator").content, "Visual Studio|Xcode") ||
         (entry_or_nothing(condition, "type").content == "equals" &&
          text_has(canonical_json(condition), "Windows|Darwin"));
}

bool deals_with_cuda(const CMakePreset& preset) {
  bool names_cuda = text_has(preset.name, "(?i)cuda");
  bool turns_it_off = false;
  for (const auto& [name, value] : preset.variables) {
    if (is_cuda_switch(name) && means_on(value)) return true;
    if (is_cuda_switch(name) && means_off(value)) turns_it_off = true;
    if (name.starts_with("CMAKE_CUDA_") || lowercase(value) == "cuda") names_cuda = true;
  }
  return names_cuda && !turns_it_off;
}

}  // namespace

Strings CMakePreset::overrides() const {
  struct Pin {
    const char* variable;
    const char* environment_name;
    const char* replacement;
  };
  constexpr std::array pins{
      Pin{"CMAKE_CUDA_COMPILER", "CUDACXX", "$CUDACXX"},
      Pin{"CUDAToolkit_ROOT", "CUDAToolkit_ROOT", "$CUDA_HOME"},
      Pin{"CUDA_TOOLKIT_ROOT_DIR", "CUDA_PATH", "$CUDA_HOME"},
      Pin{"CMAKE_C_COMPILER", "CC", "${CC:-cc}"},
      Pin{"CMAKE_CXX_COMPILER", "CXX", "${CXX:-c++}"},
      Pin{"CMAKE_CUDA_HOST_COMPILER", "CUDAHOSTCXX", "${CUDAHOSTCXX:-${CXX:-c++}}"},
  };
  Strings arguments;
  for (const auto& pin : pins) {
    if (variables.contains(pin.variable) || environment.contains(pin.environment_name))
      arguments.push_back(formatted(R"(-D{}="{}")", pin.variable, pin.replacement));
  }
  for (const auto& [variable, value] : variables) {
    if (text_has(variable, R"(^Kokkos_ARCH_(KEPLER|MAXWELL|PASCAL|VOLTA|TURING|AMPERE|ADA|HOPPER|BLACKWELL)\d+$)"))
      arguments.push_back(formatted("-D{}=OFF", variable));
    if (!is_target_variable(variable)) continue;
    const auto spelling = target_spelled_like(value);
    arguments.push_back(formatted(R"(-D{}="{}")", variable, spelling.empty() ? "$ARCHGRID_ARCH" : spelling));
  }
  return arguments;
}

std::vector<CMakePreset> read_cuda_presets(const ProjectTree& tree, const std::string& folder) {
  const auto nodes = configure_presets_in(tree, folder);
  std::vector<CMakePreset> presets;
  for (const auto& node : nodes) {
    CMakePreset preset{.name = entry_or_nothing(node, "name").content};
    if (means_on(entry_or_nothing(node, "hidden").content) || !text_has(preset.name, R"(^\w[ -~]*$)")) continue;
    std::vector<const Node*> lineage;
    add_lineage(nodes, node, lineage);
    for (const auto* ancestor : lineage) {
      add_unset_values(entry_or_nothing(*ancestor, "cacheVariables"), preset.variables);
      add_unset_values(entry_or_nothing(*ancestor, "environment"), preset.environment);
    }
    if (deals_with_cuda(preset) && std::ranges::none_of(lineage, is_for_another_system)) presets.push_back(preset);
  }
  return presets;
}

}  // namespace archgrid
