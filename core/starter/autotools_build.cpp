#include <algorithm>

#include "core/starter/build_styles.hpp"
#include "core/starter/build_words.hpp"
#include "core/starter/configure_options.hpp"
#include "core/starter/makefile.hpp"
#include "core/starter/test_search.hpp"
#include "core/starter/text_search.hpp"

namespace archgrid {
namespace {

Strings autotools_test_targets(const ProjectTree& tree) {
  if (!tree.has("Makefile.am")) return make_test_targets(tree.code("Makefile.in"));
  // automake gives every project a `check` that passes with no tests.
  const bool has_tests = std::ranges::any_of(tree.find(R"((^|/)Makefile\.am$)"), [&](const std::string& file) {
    return text_has(tree.code(file), R"((?m)^\s*TESTS\s*\+?=|^check-local\s*:)");
  });
  return has_tests ? Strings{"check"} : make_test_targets(tree.code("Makefile.am"));
}

}  // namespace

std::optional<ProjectGuess> guess_autotools(const ProjectSurvey& project) {
  const auto& tree = project.tree;
  if (!tree.has("configure.ac") && !tree.has("configure")) return std::nullopt;
  auto configure = configure_cuda_arguments(project);
  BuildArguments make;
  if (!configure.has_target)
    make = make_target_arguments(read_makefile(tree, tree.has("Makefile.am") ? "Makefile.am" : "Makefile.in"));
  configure.words.insert(configure.words.begin(), "./configure");
  make.words.insert(make.words.begin(), "make");

  ProjectGuess guess{.style = "autotools",
                     .evidence = configure.knows_cuda ? CudaEvidence::at_the_top : CudaEvidence::none,
                     .build = configure.preparation,
                     .test = make_tests(make, autotools_test_targets(tree)),
                     .cuda_sources_first = make_cuda_sources_first(make.words)};
  auto& build = guess.build;
  append_all(build.commands, make.preparation.commands);
  for (const auto& about_make : make.preparation.guesses) build.guesses.push_back(about_make);
  if (tree.has("configure.ac")) build.commands.emplace_back("[ -x configure ] || autoreconf --install");
  make.words.emplace_back(R"(-j"$ARCHGRID_JOBS")");
  append_all(build.commands, {wrapped_command(configure.words), wrapped_command(make.words)});
  return guess;
}

}  // namespace archgrid
