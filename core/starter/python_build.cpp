#include "core/base/format.hpp"
#include "core/starter/build_styles.hpp"
#include "core/starter/build_words.hpp"
#include "core/starter/cmake_options.hpp"
#include "core/starter/test_search.hpp"
#include "core/starter/text_search.hpp"

namespace archgrid {
namespace {

constexpr const char* export_torch_arch =
    R"sh(export TORCH_CUDA_ARCH_LIST="$(sed -E 's/[0-9][af]?$/.&+PTX/' <<<"$ARCHGRID_ARCH")")sh";

/// The flag alone would miss the packages of an environment that python3 is in.
constexpr const char* make_venv = R"sh(python3 -m venv --system-site-packages build/venv
python3 -c 'import site; print(*site.getsitepackages(), sep="\n")' >"$(echo build/venv/lib/*/site-packages)/outer.pth")sh";

struct PythonFiles {
  std::string setup;      // setup.py
  std::string pyproject;  // pyproject.toml

  /// The variables of the environment that setup.py reads, each with its default if that is plain text.
  std::vector<Strings> environment() const {
    return capture_rows(setup,
                        R"re((?:getenv\(|environ\.get\(|environ\[)\s*["'](\w+)["'](?:\s*,\s*["']([^"'\n]*))?)re");
  }

  bool uses_scikit_build() const { return text_has(setup + pyproject, "skbuild|scikit[-_]build"); }

  /// The variable through which the package's build takes arguments for CMake; empty if there is none.
  std::string cmake_arguments_variable() const {
    if (uses_scikit_build()) return text_has(pyproject, R"((?m)^(wheel\.)?cmake\s*=\s*false)") ? "" : "CMAKE_ARGS";
    return first_capture(setup, R"(["'](\w*CMAKE(?:_CONFIGURE)?_(?:ARGS|FLAGS|OPTIONS))["'])");
  }
};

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
  Strings array{"cmake_arguments=("};
  append_all(array, cuda.words);
  array.emplace_back(")");
  append_all(
      guess.build.commands,
      {wrapped_command(array), formatted(R"(export {}="${{cmake_arguments[*]}}")", files.cmake_arguments_variable()),
       R"(export CMAKE_BUILD_PARALLEL_LEVEL="$ARCHGRID_JOBS")"});
  if (files.uses_scikit_build()) guess.build.commands.emplace_back("export SKBUILD_BUILD_DIR=build/archgrid");
}

/// pip leaves alone those that python3 has. PyTorch is left out, since one from an index may not match the toolkit.
Strings build_requirements(const PythonFiles& files) {
  const auto list = first_capture(files.pyproject, R"re((?m)^requires\s*=\s*\[((?:"[^"]*"|'[^']*'|#.*|[^\]"'#])*))re");
  Strings words;
  for (const auto& row : capture_rows(list, R"re(#.*|"([ !#-~]*)"|'([ -&(-~]*)')re")) {
    const auto requirement = row[0] + row[1];
    if (text_has(requirement, R"(^\w)") && !text_has(requirement, R"(^torch\b)"))
      words.push_back(shell_word(requirement));
  }
  if (text_has(files.setup, R"((?m)^(from|import) wheel\b)")) append_distinct(words, "wheel");
  return words;
}

void add_wheel_commands(const PythonFiles& files, GuessedScript& build) {
  build.notes.emplace_back(
      "The wheel is built with the packages that python3 already has, so that it matches their CUDA.");
  build.commands.emplace_back(make_venv);
  if (auto install = build_requirements(files); !install.empty()) {
    install.insert(install.begin(), "build/venv/bin/python -m pip install");
    append_all(build.commands, {wrapped_command(install), R"(export PATH="$PWD/build/venv/bin:$PATH")"});
  }
  append_all(build.commands,
             {"build/venv/bin/python -m pip wheel --verbose --no-deps --no-build-isolation --wheel-dir build/wheels .",
              "build/venv/bin/python -m pip install --no-deps --force-reinstall build/wheels/*.whl"});
}

}  // namespace

std::optional<ProjectGuess> guess_python(const ProjectSurvey& project, const std::optional<CMakeProject>& cmake) {
  const PythonFiles files{project.tree.code("setup.py"), project.tree.code("pyproject.toml")};
  // A pyproject.toml that only configures tools builds nothing.
  if (!project.tree.has("setup.py") && !text_has(files.pyproject, R"((?m)^\[build-system\])")) return std::nullopt;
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
