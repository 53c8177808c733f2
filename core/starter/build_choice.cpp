#include "core/starter/build_choice.hpp"

#include <algorithm>
#include <functional>

#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "core/starter/build_styles.hpp"
#include "core/starter/test_search.hpp"

namespace archgrid {
namespace {

std::string describe_build(const ProjectGuess& build) {
  return build.folder == "." ? build.style : formatted("{} in {}", build.style, build.folder);
}

/// The best first. Among equals, a package wraps the other builds, and a Makefile only calls them.
std::vector<ProjectGuess> builds_of(const ProjectSurvey& project) {
  const auto cmake = find_cmake_project(project);
  std::vector<ProjectGuess> builds;
  if (auto python = guess_python(project, cmake)) builds.push_back(std::move(*python));
  if (cmake) builds.push_back(guess_cmake(project, *cmake));
  if (auto autotools = guess_autotools(project)) builds.push_back(std::move(*autotools));
  if (auto make = guess_make(project)) builds.push_back(std::move(*make));
  // Such as the Makefile of the documentation.
  std::erase_if(builds,
                [](const ProjectGuess& build) { return build.evidence == CudaEvidence::none && build.folder != "."; });
  std::ranges::stable_sort(builds, std::greater(), &ProjectGuess::evidence);
  return builds;
}

}  // namespace

ProjectGuess guess_project(const ProjectSurvey& project) {
  const auto builds = builds_of(project);
  if (builds.empty()) {
    throw InputError(formatted("{} has no CMakeLists.txt, Makefile, configure script, setup.py or pyproject.toml",
                               project.tree.root().string()));
  }
  auto best = builds.front();
  Guess choice{.choice = formatted("the build to test is {}.", describe_build(best))};
  for (std::size_t index = 1; index < builds.size(); ++index)
    choice.candidates.push_back(describe_build(builds[index]));
  if (!choice.candidates.empty()) best.build.guesses.insert(best.build.guesses.begin(), choice);
  if (best.evidence == CudaEvidence::none)
    best.build.guesses.push_back(Guess{.choice = "this build compiles CUDA code, though its files do not say so."});
  if (const auto candidates = test_candidates(project); best.test.empty() && !candidates.empty())
    best.test.guesses.push_back(Guess{.choice = "none of these runs the tests.", .candidates = candidates});
  if (const auto missing = project.tree.missing_submodules(); !missing.empty()) {
    best.build.notes.push_back(
        formatted("Submodules are missing: {}. 'git submodule update --init --recursive' gets them.",
                  shortened(join(missing, ", "), 300)));
  }
  return best;
}

}  // namespace archgrid
