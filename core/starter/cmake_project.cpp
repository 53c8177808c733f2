#include "core/starter/cmake_project.hpp"

#include <algorithm>
#include <functional>

#include "core/base/format.hpp"
#include "core/starter/build_words.hpp"
#include "core/starter/text_search.hpp"

namespace archgrid {
namespace {

constexpr std::size_t max_cmake_code_bytes = 8 << 20;
constexpr std::size_t max_cmake_projects = 50;
constexpr const char* quoted_in_cmake = R"re("(?:[^"\\]|\\(?s:.))*")re";

/// Projects wrap option() in macros, whose names end the same. Those may put a group before the name, and the default
/// before the help.
std::vector<CMakeSetting> options_in(const std::string& code) {
  std::vector<CMakeSetting> options;
  const auto option = formatted(R"((?i)\b\w*option\s*\(\s*(\w+\s(?:{}|[^")])*)\))", quoted_in_cmake);
  for (const auto& row : capture_rows(code, option)) {
    auto words = split(with_replaced(row[0], quoted_in_cmake, " "), " \t\n");
    if (text_has(row[0], R"(^[A-Za-z]+\s+\w+_\w+\s+")")) words.erase(words.begin());
    options.push_back(CMakeSetting{.name = words[0], .value = words.size() > 1 ? words[1] : "OFF"});
  }
  return options;
}

/// What the project sets with FORCE is not the user's to choose.
std::vector<CMakeSetting> settings_in(const std::string& code) {
  auto settings = options_in(code);
  const auto cached =
      formatted(R"((?i)\bset\s*\(\s*(\w+)\s+({0}|[^\s")]+)\s+CACHE\s+(BOOL|STRING)\s+({0})\s*\))", quoted_in_cmake);
  for (const auto& row : capture_rows(code, cached)) {
    settings.push_back(CMakeSetting{.name = row[0],
                                    .value = with_replaced(row[1], "\"", ""),
                                    .details = row[3],
                                    .is_boolean = uppercase(row[2]) == "BOOL"});
  }
  for (const auto& row : capture_rows(code, R"((?i)\bset_property\s*\(\s*CACHE\s+(\w+)\s+PROPERTY\s+STRINGS([^)]*))")) {
    const auto setting = std::ranges::find(settings, row[0], &CMakeSetting::name);
    if (setting != settings.end()) setting->details.insert(0, row[1] + " ");
  }
  return settings;
}

/// Each CMakeLists.txt and the modules that are included by name, which leaves out the settings of single machines.
std::string read_cmake_code(const ProjectTree& tree, const std::string& folder) {
  const auto modules = tree.find(R"(\.cmake$)", folder);
  auto files = tree.find(R"((^|/)CMakeLists\.txt$)", folder);
  std::erase_if(files, [&](const std::string& file) { return is_side_material(file) && !is_side_material(folder); });
  std::string code;
  for (std::size_t index = 0; index < files.size() && code.size() < max_cmake_code_bytes; ++index) {
    const auto part = tree.code(files[index]);
    code += part + "\n";
    for (const auto& name :
         distinct_captures(part, R"re((?i)\binclude\s*\(\s*"?(?:[^\s)]*/)?([\w.-]+?)(?:\.cmake)?["\s)])re")) {
      const auto file_name = "/" + name + ".cmake";
      for (const auto& module : modules) {
        if (module.ends_with(file_name) || module == file_name.substr(1)) append_distinct(files, module);
      }
    }
  }
  return code;
}

CMakeProject read_cmake_project(const ProjectTree& tree, const std::string& folder) {
  CMakeProject cmake{.folder = folder,
                     .code = read_cmake_code(tree, folder),
                     .cuda_source_count = tree.find(R"(\.cu$)", folder).size()};
  cmake.settings = settings_in(cmake.code);
  cmake.uses_cuda = text_has(cmake.code, cuda_words) || text_has(cmake.code, "Kokkos::kokkos|AMReX::");
  return cmake;
}

/// The folders below the top whose CMakeLists.txt starts a project, and lies in no other such folder.
Strings nested_cmake_folders(const ProjectTree& tree) {
  Strings folders;
  for (const auto& file : tree.find(R"(/CMakeLists\.txt$)")) {
    if (folders.size() == max_cmake_projects) break;
    if (std::ranges::any_of(folders, [&](const std::string& outer) { return file.starts_with(outer + "/"); })) continue;
    if (text_has(tree.code(file), R"((?i)\bproject\s*\()")) folders.push_back(folder_of(file));
  }
  return folders;
}

}  // namespace

const CMakeSetting* CMakeProject::setting(const std::string& name) const {
  const auto found = std::ranges::find(settings, name, &CMakeSetting::name);
  return found == settings.end() ? nullptr : &*found;
}

bool CMakeProject::has_ctest() const {
  return text_has(code, R"((?i)\b(enable_testing|(blt_)?add_test|\w+_discover_tests)\s*\(|\binclude\s*\(\s*CTest)");
}

bool CMakeProject::builds_in_place() const {
  return text_has(code, R"(LIBRARY_OUTPUT_DIRECTORY\w*\s+"?\$\{(PROJECT|CMAKE|CMAKE_CURRENT)_SOURCE_DIR\})");
}

std::optional<CMakeProject> find_cmake_project(const ProjectSurvey& project) {
  if (project.tree.has("CMakeLists.txt")) {
    auto top = read_cmake_project(project.tree, ".");
    // The option may belong to a library that the project includes.
    top.uses_cuda = top.uses_cuda || std::ranges::any_of(project.jobs, &WorkflowJob::uses_cuda);
    return top;
  }
  std::vector<CMakeProject> nested;
  for (const auto& folder : nested_cmake_folders(project.tree)) {
    if (auto cmake = read_cmake_project(project.tree, folder); cmake.uses_cuda) nested.push_back(std::move(cmake));
  }
  if (nested.empty()) return std::nullopt;
  std::ranges::stable_sort(nested, std::greater(), [](const CMakeProject& cmake) {
    return std::pair(!is_side_material(cmake.folder), cmake.cuda_source_count);
  });
  for (std::size_t index = 1; index < nested.size(); ++index) nested[0].other_folders.push_back(nested[index].folder);
  return nested[0];
}

}  // namespace archgrid
