#include <algorithm>

#include "core/base/format.hpp"
#include "core/starter/build_styles.hpp"
#include "core/starter/build_words.hpp"
#include "core/starter/frameworks.hpp"
#include "core/starter/make_folders.hpp"
#include "core/starter/makefile.hpp"
#include "core/starter/test_search.hpp"
#include "core/starter/text_search.hpp"

namespace archgrid {
namespace {

constexpr std::size_t max_makefiles_read = 12;

bool makefile_uses_cuda(const std::string& code) {
  return text_has(code, cuda_words) || make_framework_arguments(code);
}

/// Those that choose what is built, and not the compiler, the kind of GPU or debugging.
void add_workflow_variables(const WorkflowCommand& make, BuildArguments& arguments) {
  Strings taken;
  for (const auto& word : split(make.text, " \t")) {
    if (text_has(word, R"(^\w+=[\w.+-]+$)") &&
        !text_has(word,
                  R"((?i)^\w*(CUDA|GPU|HIP|SYCL|OMP|ARCH|SM|DEBUG|WARN|SANITIZ|TIDY|CCACHE|CC|CXX|FC|KOKKOS)\w*=)"))
      taken.push_back(word);
  }
  if (taken.empty()) return;
  append_all(arguments.words, taken);
  arguments.preparation.guesses.push_back(
      Guess{.choice = join(taken, " ") + ", as in a workflow.", .candidates = {make.cited()}});
}

/// AMReX names a program after its options, so the workflow's name for it does not fit a CUDA build.
GuessedTests amrex_problem_tests(const MakeFolder& folder) {
  if (folder.program == nullptr) return {};
  const auto inputs = first_capture(folder.program->text, R"(^\S+\.ex((?: +[\w./=+-]+)+)$)");
  if (inputs.empty()) return {};
  GuessedTests tests;
  tests.commands = {"cd " + path_word(folder_of(folder.file)), "./*.CUDA*.ex" + inputs};
  Guess guess{.choice = "the test runs a workflow's problem to its end. Nothing checks its numbers yet."};
  for (const auto& command : folder.job->commands) {
    if (&command > folder.program && command.folder == folder.program->folder)
      guess.candidates.push_back(command.cited());
  }
  tests.guesses = {guess};
  return tests;
}

ProjectGuess guess_make_in(const ProjectSurvey& project, const MakeFolder& chosen, const std::string& code) {
  const auto framework = make_framework_arguments(code);
  auto arguments = framework ? *framework : make_target_arguments(code);
  if (!framework) add_make_cuda_switch(code, arguments);
  if (chosen.make != nullptr && (framework || chosen.job->uses_cuda)) add_workflow_variables(*chosen.make, arguments);

  const auto folder = folder_of(chosen.file);
  auto& make = arguments.words;
  make.insert(make.begin(), folder == "." ? "make" : "make -C " + path_word(folder));
  ProjectGuess guess{.style = "Make",
                     .folder = folder,
                     .evidence = makefile_uses_cuda(code) ? evidence_in(folder) : CudaEvidence::none,
                     .framework = arguments.framework,
                     .build = arguments.preparation};
  const bool is_built_with_cuda =
      chosen.make != nullptr && text_has(chosen.make->text, R"((?i)\b\w*(CUDA|GPU)=(TRUE|1|yes|on)\b)");
  if (is_built_with_cuda && cuda_commands(project.jobs, "cmake|configure").empty())
    guess.evidence = CudaEvidence::in_a_workflow;
  if (!framework) guess.cuda_sources_first = make_cuda_sources_first(make);
  guess.test =
      guess.framework == amrex_name ? amrex_problem_tests(chosen) : make_tests(arguments, make_test_targets(code));
  make.emplace_back(R"(-j"$ARCHGRID_JOBS")");
  guess.build.commands.push_back(wrapped_command(make));
  return guess;
}

}  // namespace

std::optional<ProjectGuess> guess_make(const ProjectSurvey& project) {
  const auto folders = make_folders(project);
  if (folders.empty()) return std::nullopt;
  for (std::size_t index = 0; index < std::min(folders.size(), max_makefiles_read); ++index) {
    const auto code = read_makefile(project.tree, folders[index].file);
    if (!makefile_uses_cuda(code)) continue;
    auto guess = guess_make_in(project, folders[index], code);
    Guess place{.choice = formatted("the Makefile to build is in {}.", guess.folder)};
    for (const auto& other : folders) {
      if (&other != &folders[index]) place.candidates.push_back(folder_of(other.file));
    }
    if (guess.folder != ".") guess.build.guesses.insert(guess.build.guesses.begin(), place);
    return guess;
  }
  return guess_make_in(project, folders[0], read_makefile(project.tree, folders[0].file));
}

}  // namespace archgrid
