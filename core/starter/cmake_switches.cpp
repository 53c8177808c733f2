#include "core/starter/cmake_switches.hpp"

#include <algorithm>

#include "core/base/format.hpp"
#include "core/starter/build_words.hpp"
#include "core/starter/text_search.hpp"

namespace archgrid {
namespace {

Strings turned_on(Strings names) {
  for (auto& name : names) name = formatted("-D{}=ON", name);
  return names;
}

/// For the settings that have CUDA among their values, by their own help or by a workflow.
Strings backend_arguments(const ProjectSurvey& project, const CMakeProject& cmake) {
  Strings arguments;
  for (const auto& setting : cmake.settings) {
    if (setting.is_boolean || !text_has(setting.name, "(?i)(^|_)(BACKEND|COMPUTE|GPU|DEVICE|ACCELERATOR|GPU_API)$"))
      continue;
    auto value = first_capture(setting.details, R"((?i)\b(cuda)\b)");
    for (const auto& command : cuda_commands(project.jobs, "cmake")) {
      if (value.empty()) value = first_capture(command.text, "-D" + setting.name + R"re(="?(\w*(?i:cuda|gpu)\w*))re");
    }
    if (!value.empty()) append_distinct(arguments, formatted("-D{}={}", setting.name, value));
  }
  return arguments;
}

/// Variables that the project tests, and neither declares nor sets.
Strings undeclared_cuda_switches(const CMakeProject& cmake) {
  auto names = cuda_switches_among(distinct_captures(cmake.code, R"((?i)\bif\s*\(\s*(\w+)\s*\))"));
  std::erase_if(names,
                [&](const std::string& name) { return text_has(cmake.code, R"((?i:set)\s*\(\s*)" + name + R"(\s)"); });
  return names;
}

}  // namespace

Strings own_cuda_switches(const ProjectSurvey& project, const CMakeProject& cmake) {
  Strings booleans;
  for (const auto& setting : cmake.settings) {
    // A macro that wraps option() may add a prefix to so short a name.
    const bool may_get_prefix = setting.name == "CUDA" && !text_has(cmake.code, R"(\b(?i:option|set)\s*\(\s*CUDA\s)");
    if (setting.is_boolean && !may_get_prefix) booleans.push_back(setting.name);
  }
  auto arguments = backend_arguments(project, cmake);
  append_all(arguments, turned_on(cuda_switches_among(booleans)));
  if (arguments.empty()) arguments = turned_on(undeclared_cuda_switches(cmake));
  std::erase_if(arguments, [](const std::string& word) { return text_has(word, "(?i)^-D(Kokkos|AMReX)_"); });
  const auto in_workflows = workflow_cuda_switches(project);
  std::ranges::stable_partition(arguments, [&](const std::string& word) { return contains(in_workflows, word); });
  return arguments;
}

Strings workflow_cuda_switches(const ProjectSurvey& project) {
  Strings names;
  for (const auto& job : project.jobs) {
    for (const auto& command : job.commands)
      append_all(names, distinct_captures(command.text, R"(-D(\w+)=(?i:on|true|1)\b)"));
  }
  return turned_on(cuda_switches_among(names));
}

}  // namespace archgrid
