#include "core/starter/surroundings_advice.hpp"

#include <algorithm>
#include <optional>

#include "core/base/format.hpp"
#include "core/base/json_fwd.hpp"
#include "core/base/version.hpp"
#include "core/cuda/knowledge.hpp"
#include "core/starter/text_search.hpp"

namespace archgrid {
namespace {

/// What the jobs with CUDA list in one of their fields.
Strings of_cuda_jobs(const ProjectSurvey& project, Strings WorkflowJob::* field) {
  Strings values;
  for (const auto& job : project.jobs) {
    if (!job.uses_cuda) continue;
    for (const auto& value : job.*field) append_distinct(values, value);
  }
  return values;
}

/// The oldest GCC that CMake's checks accept; 0 if they name none.
std::int64_t gcc_that_cmake_needs(const ProjectTree& tree) {
  constexpr std::int64_t first_gcc_with_format = 13;
  std::int64_t needed = 0;
  for (const auto& file : tree.find(R"(^(CMakeLists\.txt|cmake/.*\.cmake)$)")) {
    const auto code = tree.code(file);
    if (text_has(code, R"((?i)check_\w+\s*\([^)]*(<format>|\bformat\s))"))
      needed = std::max(needed, first_gcc_with_format);
    const std::string refusal =
        R"(GNU\w*"?[^()]*(?:\)\s*(?i:if)\s*\([^()]*)?COMPILER_VERSION\}?"?\s+VERSION_LESS\s+"?(\d\d?)\b[^()]*\)\s*(?i:message)\s*\(\s*FATAL_ERROR)";
    for (const auto& version : distinct_captures(code, refusal)) needed = std::max(needed, *parse_integer(version));
  }
  return needed;
}

std::optional<OptionalKey> compiler_key(const ProjectSurvey& project) {
  // Older ones than this are on no supported host, so a check for them decides nothing.
  constexpr std::int64_t oldest_gcc_worth_naming = 9;
  auto compilers = of_cuda_jobs(project, &WorkflowJob::compilers);
  std::ranges::stable_partition(compilers, [](const std::string& name) { return name.starts_with("gcc"); });
  std::string reason = "A workflow with CUDA names this compiler.";
  if (const auto needed = gcc_that_cmake_needs(project.tree); needed >= oldest_gcc_worth_naming) {
    const auto name = formatted("gcc-{}", needed);
    std::erase(compilers, name);
    compilers.insert(compilers.begin(), name);
    reason = formatted("CMake's checks need GCC {} or newer.", needed);
  }
  if (compilers.empty()) return std::nullopt;
  return OptionalKey{
      .line = "compiler: " + compilers[0],
      .reason = Guess{.choice = formatted("{} 'archgrid compiler install {}' gets it.", reason, compilers[0]),
                      .candidates = Strings(compilers.begin() + 1, compilers.end())}};
}

std::optional<OptionalKey> image_key(const ProjectSurvey& project) {
  auto images = of_cuda_jobs(project, &WorkflowJob::images);
  if (images.empty()) return std::nullopt;
  std::ranges::stable_partition(images,
                                [](const std::string& image) { return !text_has(image, "(?i)rocm|oneapi|manylinux"); });
  return OptionalKey{.line = "image: " + encode(images[0]),
                     .reason = Guess{.choice = "The workflows use this container. An agent needs --allow-image for it.",
                                     .candidates = Strings(images.begin() + 1, images.end())}};
}

std::optional<OptionalKey> setup_key(const ProjectTree& tree) {
  Strings scripts;
  Strings reasons;
  if (tree.has("pixi.toml") || text_has(tree.code("pyproject.toml"), R"((?m)^\[tool\.pixi\b)")) {
    scripts.emplace_back(R"sh(hook=$(pixi shell-hook); eval "$hook")sh");
    reasons.emplace_back("The project has a pixi environment.");
  }
  for (const auto& file : tree.find(R"(^((conda|ci|envs?|environments)/)*[\w.-]*env(ironment)?[\w.-]*\.ya?ml$)")) {
    const auto document = tree.document(file);
    if (!document || entry_or_nothing(*document, "dependencies").children.empty()) continue;
    const auto& name = entry_or_nothing(*document, "name").content;
    const bool has_name = text_has(name, R"(^\w[\w.-]*$)");
    const auto environment = has_name ? name : "archgrid";
    scripts.push_back(formatted(R"sh(eval "$(conda shell.bash hook)" && conda activate {})sh", environment));
    reasons.push_back(formatted("'conda env create -n {} -f {}' makes the project's environment.", environment, file));
  }
  if (scripts.empty()) return std::nullopt;
  return OptionalKey{.line = "setup: " + scripts[0],
                     .reason = Guess{.choice = reasons[0], .candidates = Strings(scripts.begin() + 1, scripts.end())}};
}

}  // namespace

SurroundingsAdvice advise_surroundings(const ProjectSurvey& project) {
  SurroundingsAdvice advice{.toolkits = of_cuda_jobs(project, &WorkflowJob::toolkits)};
  std::erase_if(advice.toolkits, [](const std::string& version) {
    return find_toolkit_release(version) == nullptr && !is_past_known_toolkits(version);
  });
  std::ranges::sort(advice.toolkits, [](const std::string& left, const std::string& right) {
    return compare_versions(left, right) > 0;
  });
  for (const auto& key : {compiler_key(project), setup_key(project.tree), image_key(project)}) {
    if (key) advice.keys.push_back(*key);
  }
  return advice;
}

}  // namespace archgrid
