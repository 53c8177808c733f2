#include "core/starter/project_guess.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "core/base/errors.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

/// nvcc reads this itself, so it reaches a build that has no setting for the target.
constexpr const char* append_gencode = R"(export NVCC_APPEND_FLAGS="$ARCHGRID_GENCODE")";

/// Without comments and carriage returns; empty if there is no such file.
std::string read_build_file(const fs::path& file) {
  static const RE2 comment(R"((?m)^[ \t]*#.*$|\r|^\xEF\xBB\xBF)", RE2::Latin1);
  auto text = fs::is_regular_file(file) ? read_file(file, 16 << 20) : "";
  RE2::GlobalReplace(&text, comment, "");
  return text;
}

template <typename... Captures>
bool has(const std::string& text, const std::string& pattern, Captures... captures) {
  return RE2::PartialMatch(text, RE2(pattern, RE2::Latin1), captures...);
}

bool has_any_file(const fs::path& folder, const Strings& names) {
  return std::ranges::any_of(names, [&](const std::string& name) { return fs::exists(folder / name); });
}

/// The top CMakeLists.txt, and the CMake files of the folders in it.
std::string read_cmake_files(const fs::path& folder) {
  auto text = read_build_file(folder / "CMakeLists.txt");
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.is_directory()) text += "\n" + read_build_file(entry.path() / "CMakeLists.txt");
  }
  if (!fs::is_directory(folder / "cmake")) return text;
  for (const auto& entry : fs::directory_iterator(folder / "cmake")) text += "\n" + read_build_file(entry.path());
  return text;
}

/// Options that turn on CUDA or the tests and are off by default, and the project's own list of architectures.
std::string cmake_flags(const std::string& text) {
  static const RE2 option_that_is_off(R"re((?i)\boption\s*\(\s*(\w+)\s+"[^"]*"\s*(?:OFF|FALSE|0)?\s*\))re",
                                      RE2::Latin1);
  std::string flags;
  re2::StringPiece rest(text);
  for (std::string name; RE2::FindAndConsume(&rest, option_that_is_off, &name);) {
    if (has(name, R"((?i)^(\w+_)?((USE|WITH|ENABLE|BUILD|RUN)_(CUDA|GPU|(UNIT_?)?TESTS?|TESTING)|CUDA)$)"))
      flags += formatted(" -D{}=ON", name);
  }
  if (std::string name;
      has(text,
          R"((?i)\bif\s*\(\s*(?:NOT\s+)?(?:DEFINED\s+)?((?:[A-BD-Z]\w*_)?(?:CUDA|GPU)_ARCH(?:S|ITECTURES?|_LIST)?)\s*\))",
          &name) ||
      has(text, R"((?i)\bset\s*\(\s*((?:[A-BD-Z]\w*_)?(?:CUDA|GPU)_ARCH(?:S|ITECTURES?|_LIST)?)\s+"?\d[^)]*\bCACHE\b)",
          &name)) {
    flags += formatted(R"( -D{}="$ARCHGRID_ARCH")", name);
  }
  return flags;
}

ProjectGuess guess_cmake(const fs::path& folder) {
  const auto text = read_cmake_files(folder);
  ProjectGuess guess{
      .style = "CMake",
      .build = {R"(cmake -B build/archgrid -DCMAKE_BUILD_TYPE=Release -DCMAKE_CUDA_ARCHITECTURES="$CUDAARCHS")" +
                    cmake_flags(text),
                R"(cmake --build build/archgrid --parallel "$ARCHGRID_JOBS")"}};
  if (has(text, R"((?i)\bset\s*\(\s*CMAKE_CUDA_ARCHITECTURES\s+"?\d)") &&
      !has(text, R"((?i)\bif\s*\([^)]*CMAKE_CUDA_ARCHITECTURES|CMAKE_CUDA_ARCHITECTURES[^)]*\bCACHE\b)")) {
    guess.notes.emplace_back(
        "The project sets CMAKE_CUDA_ARCHITECTURES itself, so it ignores what a cell, or a user, asks for.");
    guess.notes.emplace_back("Put that line inside if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES), before project().");
  }
  if (has(text,
          R"((?i)\b(enable_testing|add_test|gtest_discover_tests|catch_discover_tests)\s*\(|\binclude\s*\(\s*CTest)")) {
    guess.test = {"ctest --test-dir build/archgrid --output-on-failure --no-tests=error --output-junit junit.xml"};
    guess.results = "build/archgrid/junit.xml";
  }
  return guess;
}

/// Overrides the Makefile's variable for the target, spelled as its own value is. Empty if it has none.
std::string make_arch_argument(const std::string& text) {
  static const RE2 assignment(R"((?m)^[ \t]*(\w*(?:ARCH|GENCODE|SM|COMPUTE|CAPABILITY)\w*)[ \t]*[?:]?=[ \t]*(.*))",
                              RE2::Latin1);
  constexpr std::array<std::pair<const char*, const char*>, 4> spellings{{
      {R"(^\d\d\d?\b)", "$ARCHGRID_ARCH"},
      {R"(^sm_\d)", "sm_$ARCHGRID_ARCH"},
      {R"(^compute_\d)", "compute_$ARCHGRID_ARCH"},
      {R"(^--?(gencode|generate-code|arch|gpu-architecture)[= ]+(arch=compute_|sm_|native))", "$ARCHGRID_GENCODE"},
  }};
  re2::StringPiece rest(text);
  for (std::string name, value; RE2::FindAndConsume(&rest, assignment, &name, &value);) {
    for (const auto& [pattern, spelling] : spellings) {
      if (has(value, pattern) && !has(value, R"(^(32|64)\b)")) return formatted(R"( {}="{}")", name, spelling);
    }
  }
  return {};
}

ProjectGuess guess_make(const std::string& text) {
  ProjectGuess guess{.style = "Make"};
  auto arguments = make_arch_argument(text);
  if (arguments.empty()) guess.build.emplace_back(append_gencode);
  if (std::string name; has(text, R"((?m)^(NVCC|CUDACC|CUCC|CC|CXX)[ \t]*[?:]?=[ \t]*\S*nvcc[ \t]*$)", &name))
    arguments += formatted(R"( {}="$CUDACXX")", name);
  if (std::string name; has(text, R"((?m)^(CUDA_?(?:HOME|PATH|DIR|ROOT|INSTALL_PATH))[ \t]*[?:]?=)", &name))
    arguments += formatted(R"( {}="$CUDA_HOME")", name);
  if (std::string name; has(text, R"((?m)^(USE_CUDA|USE_GPU)[ \t]*[?:]?=[ \t]*FALSE)", &name))
    arguments += formatted(" {}=TRUE", name);
  guess.build.push_back(R"(make -j"$ARCHGRID_JOBS")" + arguments);
  if (std::string target; has(text, R"((?m)^(check|tests?)[ \t]*:(?:[^=]|$))", &target))
    guess.test = {formatted("make {}{}", target, arguments)};
  return guess;
}

ProjectGuess guess_autotools(const fs::path& folder) {
  const auto text = read_build_file(folder / (fs::exists(folder / "configure.ac") ? "configure.ac" : "configure"));
  ProjectGuess guess{.style = "autotools", .build = {append_gencode}};
  if (fs::exists(folder / "configure.ac")) guess.build.emplace_back("[ -x configure ] || autoreconf --install");
  std::string flag;
  if (has(text, R"(--with-cuda(\[?=|\]?,?\s*\[?[^\n]*(?:prefix|path|DIR)))")) {
    flag = R"( --with-cuda="$CUDA_HOME")";
    guess.notes.emplace_back(
        "--with-cuda is given the toolkit's folder; check with ./configure --help that it takes one.");
  } else if (has(text, R"(--with-cuda\b|AC_ARG_WITH\(\[?cuda\b)")) {
    flag = " --with-cuda";
  } else if (has(text, R"(--enable-cuda\b|AC_ARG_ENABLE\(\[?cuda\b)")) {
    flag = " --enable-cuda";
  }
  guess.build.insert(guess.build.end(), {"./configure" + flag, R"(make -j"$ARCHGRID_JOBS")"});
  // automake gives every project a `check` that passes with no tests.
  const auto makefiles = read_build_file(folder / "Makefile.am") + read_build_file(folder / "Makefile.in") +
                         read_build_file(folder / "tests/Makefile.am") + read_build_file(folder / "test/Makefile.am");
  if (has(makefiles, R"((?m)^TESTS\s*\+?=)") ||
      (!fs::exists(folder / "Makefile.am") && has(makefiles, "(?m)^check[ \t]*:")))
    guess.test = {append_gencode, "make check"};
  return guess;
}

ProjectGuess guess_python(const fs::path& folder) {
  ProjectGuess guess{
      .style = "Python",
      .notes = {"The wheel is built with the packages that python3 already has, so that it matches their CUDA."},
      .build = {append_gencode,
                R"sh(export TORCH_CUDA_ARCH_LIST="$(sed -E 's/[0-9][af]?$/.&+PTX/' <<<"$ARCHGRID_ARCH")")sh",
                "python3 -m venv --system-site-packages build/venv",
                "build/venv/bin/python -m pip wheel --no-deps --no-build-isolation --wheel-dir build/wheels .",
                "build/venv/bin/python -m pip install --no-deps --force-reinstall build/wheels/*.whl"},
      .binaries = "build/wheels/*.whl"};
  for (const std::string tests : {"tests", "test"}) {
    if (!fs::is_directory(folder / tests) || !guess.test.empty()) continue;
    guess.test = {
        "# From another folder, so that the installed wheel is imported and not the source.", "cd build",
        "venv/bin/python -m pytest --import-mode=importlib -o junit_logging=all --junitxml=junit.xml ../" + tests};
    guess.results = "build/junit.xml";
  }
  return guess;
}

}  // namespace

ProjectGuess guess_project(const fs::path& folder) {
  // A pyproject.toml that only configures tools builds nothing, and a Makefile beside the others only calls them.
  if (fs::exists(folder / "setup.py") || has(read_build_file(folder / "pyproject.toml"), R"((?m)^\[build-system\])"))
    return guess_python(folder);
  if (fs::exists(folder / "CMakeLists.txt")) return guess_cmake(folder);
  if (has_any_file(folder, {"configure.ac", "configure"})) return guess_autotools(folder);
  for (const auto* name : {"GNUmakefile", "makefile", "Makefile"}) {
    if (fs::exists(folder / name)) return guess_make(read_build_file(folder / name));
  }
  throw InputError(
      formatted("{} has no CMakeLists.txt, Makefile, configure script, setup.py or pyproject.toml", folder.string()));
}

}  // namespace archgrid
