#include "core/base/format.hpp"
#include "core/starter/build_styles.hpp"
#include "core/starter/build_words.hpp"
#include "core/starter/cmake_options.hpp"
#include "core/starter/python_package.hpp"
#include "core/starter/test_search.hpp"
#include "core/starter/text_search.hpp"

namespace archgrid {
namespace {

constexpr const char* export_torch_arch =
    R"sh(export TORCH_CUDA_ARCH_LIST="$(sed -E 's/[0-9][af]?$/.&+PTX/' <<<"$ARCHGRID_ARCH")")sh";

/// Adds the switch and the target that setup.py reads from its environment. Returns whether it reads a target.
bool export_setup_variables(const PythonFiles& files, GuessedScript& build) {
  Strings names;
  bool reads_target = false;
  for (const auto& row : files.environment()) {
    if (!text_has(row[0], "ONLY")) names.push_back(row[0]);
    if (reads_target || !is_target_variable(row[0]) || row[0] == "TORCH_CUDA_ARCH_LIST") continue;
    const auto spelling = target_spelled_like(row[1]);
    build.commands.push_back(formatted(R"(export {}="{}")", row[0], spelling.empty() ? "$ARCHGRID_ARCH" : spelling));
    build.guesses.push_back(Guess{.choice = row[0] + " is the project's own variable for the target."});
    reads_target = true;
  }
  if (const auto switches = cuda_switches_among(names); !switches.empty()) {
    build.commands.push_back(formatted("export {}=1", switches[0]));
    build.guesses.push_back(Guess{.choice = switches[0] + "=1 turns CUDA on, also on a host without a card.",
                                  .candidates = Strings(switches.begin() + 1, switches.end())});
  }
  return reads_target;
}

void pass_to_cmake(const ProjectSurvey& project, const CMakeProject& cmake, const PythonFiles& files,
                   ProjectGuess& guess) {
  const auto cuda = cmake_cuda_arguments(project, cmake);
  guess.framework = files.uses_scikit_build() ? "scikit-build" : cuda.framework;
  guess.build = cuda.preparation;
  auto array = cuda.words;
  array.front().insert(0, "cmake_arguments=(");
  array.back() += ")";
  append_all(
      guess.build.commands,
      {wrapped_command(array), formatted(R"(export {}="${{cmake_arguments[*]}}")", files.cmake_arguments_variable()),
       R"(export CMAKE_BUILD_PARALLEL_LEVEL="$ARCHGRID_JOBS")"});
  if (files.uses_scikit_build()) guess.build.commands.emplace_back("export SKBUILD_BUILD_DIR=build/archgrid");
}

}  // namespace

std::optional<ProjectGuess> guess_python(const ProjectSurvey& project, const std::optional<CMakeProject>& cmake) {
  const PythonFiles files{project.tree.code("setup.py"), project.tree.code("pyproject.toml")};
  // A pyproject.toml that only configures tools builds nothing.
  if (!project.tree.has("setup.py") && !files.declares_build_system()) return std::nullopt;
  ProjectGuess guess{
      .style = "Python", .test = pytest_tests(project, PythonPackage::in_the_venv), .binaries = "build/wheels/*.whl"};
  const bool has_cuda_in_cmake = cmake && cmake->uses_cuda;
  if (text_has(files.setup, "CUDAExtension")) {
    guess.framework = "PyTorch";
    guess.evidence = CudaEvidence::at_the_top;
    guess.build.commands = {export_torch_arch, R"(export MAX_JOBS="$ARCHGRID_JOBS")"};
    // PyTorch ignores its list for an extension that names a target itself.
    if (!export_setup_variables(files, guess.build) && text_has(files.setup, "-gencode|-arch[= ]"))
      guess.build.commands.emplace_back(append_gencode);
  } else if (has_cuda_in_cmake && !files.cmake_arguments_variable().empty()) {
    // The wheel is worth building only if the tests need it.
    const bool needs_wheel = !cmake->has_ctest() && !cmake->builds_in_place();
    guess.evidence = needs_wheel ? CudaEvidence::at_the_top : CudaEvidence::through_another_build;
    pass_to_cmake(project, *cmake, files, guess);
  } else {
    if (text_has(files.setup, cuda_words)) {
      const bool calls_another = text_has(files.setup, R"((?i)cmake|["']make["' ])");
      guess.evidence = calls_another ? CudaEvidence::through_another_build : CudaEvidence::at_the_top;
    }
    if (!export_setup_variables(files, guess.build))
      append_all(guess.build.commands, {append_gencode, export_torch_arch});
  }
  add_wheel_commands(files, guess.build);
  return guess;
}

}  // namespace archgrid
