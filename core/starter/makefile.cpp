#include "core/starter/makefile.hpp"

#include <algorithm>
#include <map>

#include "core/base/format.hpp"
#include "core/starter/build_words.hpp"
#include "core/starter/text_search.hpp"

namespace archgrid {
namespace {

constexpr std::size_t max_included_makefiles = 30;

struct MakeAssignment {
  std::string name;
  std::string value;
};

/// configure's conditions, such as @COND_CUDA_TRUE@, may stand before a name.
std::vector<MakeAssignment> assignments_in(const std::string& code) {
  std::vector<MakeAssignment> assignments;
  for (const auto& row : capture_rows(code, R"((?m)^(?:@\w+@)*[ \t]*(?:export +)?(\w+)[ \t]*[?:]*=[ \t]*([^#\n]*))"))
    assignments.push_back(MakeAssignment{row[0], std::string(trim(row[1]))});
  return assignments;
}

/// Replaces $(NAME) by its first value, as far as that is known.
std::string with_variables_expanded(std::string text, const std::vector<MakeAssignment>& assignments) {
  constexpr int max_expansions = 8;
  for (int round = 0; round < max_expansions; ++round) {
    const auto parts = capture_rows(text, R"(^(.*?)\$[({](\w+)[)}](.*))");
    if (parts.empty()) break;
    const auto known = std::ranges::find(assignments, parts[0][1], &MakeAssignment::name);
    if (known == assignments.end()) break;
    text = parts[0][0] + known->value + parts[0][2];
  }
  return text;
}

/// The variables that could take the target, as arguments, the likeliest first.
Strings target_arguments_in(const std::string& code, const std::vector<MakeAssignment>& assignments) {
  Strings arguments;
  Strings names;
  for (const auto& [name, value] : assignments) {
    const bool is_named_so =
        is_target_variable(name) || text_has(name, "ARCH|GENCODE|(^|_)SMS?($|_)|COMPUTE|CAPABILITY");
    // GENCODE_70 and its like are a table from which another variable chooses.
    if (!is_named_so || text_has(name, R"(\d$|HIP|AMD)") || contains(names, name)) continue;
    auto spelling = target_spelled_like(with_variables_expanded(value, assignments));
    if (spelling.empty() && is_target_variable(name) && !text_has(value, R"(\$)")) spelling = "$ARCHGRID_ARCH";
    if (spelling.empty()) continue;
    names.push_back(name);
    arguments.push_back(formatted(R"({}="{}")", name, spelling));
  }
  // One that the user is expected to give, so that it has no value here.
  for (const auto& name : distinct_captures(code, R"((?:sm|compute)_\$[({](\w\w+)[)}])")) {
    if (!contains(names, name) && name == uppercase(name)) arguments.push_back(name + R"(="$ARCHGRID_ARCH")");
  }
  return arguments;
}

}  // namespace

std::string read_makefile(const ProjectTree& tree, const std::string& file) {
  std::string code;
  Strings files{file};
  for (std::size_t index = 0; index < std::min(files.size(), max_included_makefiles); ++index) {
    const auto part = with_replaced(tree.code(files[index]), R"(\\\n)", " ");
    code += part + "\n";
    const auto included = distinct_captures(part, R"((?m)^[ \t]*-?include[ \t]+(\S+))");
    if (included.empty()) continue;
    const auto assignments = assignments_in(code);
    for (const auto& name : included) {
      const auto path = path_within(folder_of(file), with_variables_expanded(name, assignments));
      if (tree.has(path)) append_distinct(files, path);
    }
  }
  return code;
}

BuildArguments make_target_arguments(const std::string& code) {
  const auto assignments = assignments_in(code);
  BuildArguments arguments;
  const auto targets = target_arguments_in(code, assignments);
  if (targets.empty()) {
    arguments.preparation.commands = {append_gencode};
    arguments.preparation.guesses = {
        Guess{.choice = "no variable of the Makefile takes the target, so nvcc gets it directly."}};
  } else {
    arguments.words = {targets[0]};
    arguments.preparation.guesses = {Guess{.choice = targets[0] + " gives the Makefile its target.",
                                           .candidates = Strings(targets.begin() + 1, targets.end())}};
  }
  for (const auto& [name, value] : assignments) {
    if (text_has(name, "^(NVCC|CUDACC|CUCC|CUDA_?CXX|CC|CXX)$") && text_has(value, R"(^\S*nvcc$)"))
      append_distinct(arguments.words, name + R"(="$CUDACXX")");
    if (text_has(name, "^CUDA_?(HOME|PATH|DIR|ROOT|INSTALL_PATH)$"))
      append_distinct(arguments.words, name + R"(="$CUDA_HOME")");
  }
  return arguments;
}

void add_make_cuda_switch(const std::string& code, BuildArguments& arguments) {
  Strings names;
  std::map<std::string, std::string> values;
  const auto offer = [&](const std::string& name, const std::string& value) {
    if (values.try_emplace(name, value).second) names.push_back(name);
  };
  for (const auto& row : capture_rows(code, R"(\bifn?eq\s*\(\s*"?(?:\$\(strip )?\$[({](\w+)[)}]+"?\s*,\s*"?(\w+))")) {
    if (means_on(row[1])) offer(row[0], row[1]);
  }
  for (const auto& [name, value] : assignments_in(code)) {
    if (means_off(value)) offer(name, on_like(value));
  }
  for (const auto& name : distinct_captures(code, R"(\bifdef\s+(\w+))")) offer(name, "1");

  auto switches = cuda_switches_among(names);
  if (switches.empty()) return;
  for (auto& name : switches) name += "=" + values.at(name);
  arguments.words.insert(arguments.words.begin(), switches[0]);
  if (switches.size() == 1) return;
  arguments.preparation.guesses.push_back(
      Guess{.choice = switches[0] + " turns CUDA on.", .candidates = Strings(switches.begin() + 1, switches.end())});
}

std::string make_cuda_sources_first(const Strings& make) {
  return formatted(R"sh({0} --dry-run --keep-going 2>/dev/null | sed -nE '/\.cu( |$)/s/.* -o +([^ ]+\.o)( .*|$)/\1/p' |
  while read -r object; do {0} "$object" || exit; done)sh",
                   join(make, " "));
}

}  // namespace archgrid
