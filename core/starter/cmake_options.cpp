#include "core/starter/cmake_options.hpp"

#include <algorithm>

#include "core/base/format.hpp"
#include "core/starter/build_words.hpp"
#include "core/starter/cmake_switches.hpp"
#include "core/starter/frameworks.hpp"
#include "core/starter/text_search.hpp"

namespace archgrid {
namespace {

void add_cuda_switch(const Strings& switches, BuildArguments& arguments) {
  if (switches.empty()) return;
  append_distinct(arguments.words, switches[0]);
  Guess guess{.choice = switches[0] + " turns CUDA on.", .candidates = switches};
  std::erase_if(guess.candidates, [&](const std::string& word) { return contains(arguments.words, word); });
  if (!guess.candidates.empty()) arguments.preparation.guesses.push_back(guess);
}

/// Those that a user can set: in the cache, or tested before the project gives them a value.
Strings own_target_variables(const CMakeProject& cmake) {
  Strings names;
  for (const auto& setting : cmake.settings) {
    if (!setting.is_boolean) append_distinct(names, setting.name);
  }
  std::erase_if(names, [](const std::string& name) { return !is_target_variable(name); });
  for (const auto& name : distinct_captures(cmake.code, R"((?i)\bif\s*\(\s*(?:NOT\s+)?(?:DEFINED\s+)?(\w+)\s*\))")) {
    if (!is_target_variable(name)) continue;
    const auto first_user = first_capture(cmake.code, R"((\w+)\s*\((?:[^()]*\s)?)" + name + R"([\s)])");
    if (text_has(first_user, "(?i)^(else)?if$")) append_distinct(names, name);
  }
  std::erase_if(names, [](const std::string& name) { return text_has(name, "(?i)^Kokkos_"); });
  return names;
}

void add_target_variable(const CMakeProject& cmake, BuildArguments& arguments) {
  const auto names = own_target_variables(cmake);
  if (!names.empty()) {
    const auto example = first_capture(cmake.code, R"((?i:set)\s*\(\s*)" + names[0] + R"(\s+"?([\w.-][^")]*))");
    const auto spelling = target_spelled_like(example);
    arguments.words.push_back(formatted(R"(-D{}="{}")", names[0], spelling.empty() ? "$ARCHGRID_ARCH" : spelling));
    arguments.preparation.guesses.push_back(Guess{.choice = names[0] + " is the project's own variable for the target.",
                                                  .candidates = Strings(names.begin() + 1, names.end())});
  } else if (text_has(cmake.code, R"((?i)\bset\s*\(\s*CMAKE_CUDA_ARCHITECTURES\s+"?(\d|native|all))") &&
             !text_has(cmake.code,
                       R"((?i)\bif\s*\([^)]*CMAKE_CUDA_ARCHITECTURES|CMAKE_CUDA_ARCHITECTURES[^)]*\bCACHE\b)")) {
    append_all(arguments.preparation.notes,
               {"The project sets CMAKE_CUDA_ARCHITECTURES itself, so it ignores what a cell, or a user, asks for.",
                "Put that line inside if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES), before project()."});
  } else if (arguments.framework.empty() && text_has(cmake.code, R"((?i)\bcuda_add_(library|executable)\s*\()")) {
    arguments.preparation.commands.emplace_back(append_gencode);  // FindCUDA ignores CMAKE_CUDA_ARCHITECTURES
  }
}

/// What a workflow turns off is a part that the CUDA build can do without. What it turns on may need more libraries.
void add_workflow_options(const ProjectSurvey& project, const CMakeProject& cmake, BuildArguments& arguments) {
  auto commands = cuda_commands(project.jobs, "cmake");
  std::erase_if(commands, [](const WorkflowCommand& command) { return !text_has(command.text, R"(\s(-D|--preset))"); });
  if (commands.empty()) return;
  std::ranges::stable_partition(commands, [](const auto& command) { return text_has(command.text, cuda_words); });
  Strings taken;
  for (const auto& row : capture_rows(commands[0].text, R"(\s-D ?(\w+)(?::BOOL)?=(\w+))")) {
    const auto* setting = cmake.setting(row[0]);
    if (setting == nullptr || !means_off(row[1]) || means_off(setting->value)) continue;
    if (!is_cuda_switch(row[0]) && !is_test_switch(row[0])) append_distinct(taken, formatted("-D{}=OFF", row[0]));
  }
  append_all(arguments.words, taken);
  arguments.preparation.guesses.push_back(
      Guess{.choice = formatted("of the workflows' other options, the build needs {}.",
                                taken.empty() ? "none" : "only " + join(taken, " ")),
            .candidates = citations_of(commands)});
}

void note_downloads(const CMakeProject& cmake, BuildArguments& arguments) {
  const std::string guarded_download =
      R"((?i)\bif\s*\(\s*(\w+)\s*\)\s*(?:(?:include|set|message)\s*\([^)]*\)\s*)*(?:ExternalProject_Add|FetchContent_Declare)\b)";
  for (const auto& name : distinct_captures(cmake.code, guarded_download)) {
    const auto* setting = cmake.setting(name);
    const auto off = formatted("-D{}=OFF", name);
    if (setting == nullptr || !means_on(setting->value) || is_test_switch(name) || contains(arguments.words, off))
      continue;
    arguments.preparation.notes.push_back(
        formatted("{} downloads code. On a host without a network, add {}.", name, off));
  }
}

}  // namespace

BuildArguments cmake_cuda_arguments(const ProjectSurvey& project, const CMakeProject& cmake) {
  auto switches = own_cuda_switches(project, cmake);
  const bool has_own_cuda = cmake.cuda_source_count > 0 && !switches.empty();
  auto arguments =
      cmake_framework_arguments(cmake, has_own_cuda ? FrameworkRole::optional : FrameworkRole::provides_cuda);
  if (switches.empty() && arguments.framework.empty()) switches = workflow_cuda_switches(project);
  arguments.words.insert(arguments.words.begin(), R"(-DCMAKE_CUDA_ARCHITECTURES="$CUDAARCHS")");
  add_cuda_switch(switches, arguments);
  add_target_variable(cmake, arguments);
  add_workflow_options(project, cmake, arguments);
  note_downloads(cmake, arguments);
  return arguments;
}

}  // namespace archgrid
