#include "core/starter/cmake_options.hpp"

#include <algorithm>

#include "core/base/format.hpp"
#include "core/starter/build_words.hpp"
#include "core/starter/frameworks.hpp"
#include "core/starter/text_search.hpp"

namespace archgrid {
namespace {

/// -DCOMPUTE_BACKEND=cuda for a setting that has CUDA among its values; empty for any other.
std::string backend_argument(const CMakeSetting& setting) {
  if (setting.is_boolean ||
      !text_has(setting.name, "(?i)(^|_)(BACKEND|COMPUTE|GPU|DEVICE|ACCELERATOR|GPU_API|RUNTIME)$"))
    return {};
  const auto value = first_capture(setting.details, R"((?i)\b(cuda)\b)");
  return value.empty() ? "" : formatted("-D{}={}", setting.name, value);
}

/// The project's own switches, whether it declares them or only tests them.
Strings own_cuda_switches(const CMakeProject& cmake) {
  Strings declared;
  Strings arguments;
  for (const auto& setting : cmake.settings) {
    if (setting.is_boolean) declared.push_back(setting.name);
    if (const auto backend = backend_argument(setting); !backend.empty()) append_distinct(arguments, backend);
  }
  auto names = cuda_switches_among(declared);
  if (names.empty() && arguments.empty()) {
    names = cuda_switches_among(distinct_captures(cmake.code, R"((?i)\bif\s*\(\s*(\w+)\s*\))"));
    std::erase_if(names,
                  [&](const auto& name) { return text_has(cmake.code, R"((?i:set)\s*\(\s*)" + name + R"(\s)"); });
  }
  for (const auto& name : names) {
    if (!name.starts_with("Kokkos_")) arguments.push_back(formatted("-D{}=ON", name));
  }
  return arguments;
}

/// Also those in a variable for pip, such as CMAKE_ARGS.
Strings workflow_cuda_switches(const ProjectSurvey& project) {
  Strings names;
  for (const auto& job : project.jobs) {
    for (const auto& command : job.commands)
      append_all(names, distinct_captures(command.text, R"(-D(\w+)=(?i:on|true|1)\b)"));
  }
  auto arguments = cuda_switches_among(names);
  for (auto& argument : arguments) argument = formatted("-D{}=ON", argument);
  return arguments;
}

void add_cuda_switch(const ProjectSurvey& project, const CMakeProject& cmake, BuildArguments& arguments) {
  auto switches = own_cuda_switches(cmake);
  const auto in_workflows = workflow_cuda_switches(project);
  if (switches.empty() && arguments.framework.empty()) switches = in_workflows;
  if (switches.empty()) return;
  std::ranges::stable_partition(switches, [&](const std::string& word) { return contains(in_workflows, word); });
  append_distinct(arguments.words, switches[0]);
  Guess guess{.choice = switches[0] + " turns CUDA on.", .candidates = Strings(switches.begin() + 1, switches.end())};
  std::erase_if(guess.candidates, [&](const std::string& word) { return contains(arguments.words, word); });
  if (!guess.candidates.empty()) arguments.preparation.guesses.push_back(guess);
}

/// Those that a user can set: in the cache, or tested before the project gives them a value.
Strings own_target_variables(const CMakeProject& cmake) {
  Strings names;
  for (const auto& setting : cmake.settings) {
    if (!setting.is_boolean) append_distinct(names, setting.name);
  }
  for (const auto& name : distinct_captures(cmake.code, R"((?i)\bif\s*\(\s*(?:NOT\s+)?(?:DEFINED\s+)?(\w+)\s*\))"))
    append_distinct(names, name);
  std::erase_if(names,
                [](const std::string& name) { return !is_target_variable(name) || text_has(name, "(?i)^Kokkos_"); });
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

}  // namespace

BuildArguments cmake_cuda_arguments(const ProjectSurvey& project, const CMakeProject& cmake) {
  const bool has_own_cuda = cmake.cuda_source_count > 0 && !own_cuda_switches(cmake).empty();
  auto arguments =
      cmake_framework_arguments(cmake, has_own_cuda ? FrameworkRole::optional : FrameworkRole::provides_cuda);
  arguments.words.insert(arguments.words.begin(), R"(-DCMAKE_CUDA_ARCHITECTURES="$CUDAARCHS")");
  add_cuda_switch(project, cmake, arguments);
  add_target_variable(cmake, arguments);
  add_workflow_options(project, cmake, arguments);
  return arguments;
}

}  // namespace archgrid
