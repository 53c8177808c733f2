#include "core/starter/python_package.hpp"

#include "core/starter/build_words.hpp"
#include "core/starter/text_search.hpp"

namespace archgrid {
namespace {

/// The flag alone would miss the packages of an environment that python3 is in.
constexpr const char* make_venv = R"sh(python3 -m venv --system-site-packages build/venv
python3 -c 'import site; print(*site.getsitepackages(), sep="\n")' >"$(echo build/venv/lib/*/site-packages)/outer.pth")sh";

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

}  // namespace

std::vector<Strings> PythonFiles::environment() const {
  return capture_rows(setup, R"re((?:getenv\(|environ\.get\(|environ\[)\s*["'](\w+)["'](?:\s*,\s*["']([^"'\n]*))?)re");
}

bool PythonFiles::declares_build_system() const { return text_has(pyproject, R"((?m)^\[build-system\])"); }

bool PythonFiles::uses_scikit_build() const { return text_has(setup + pyproject, "skbuild|scikit[-_]build"); }

std::string PythonFiles::cmake_arguments_variable() const {
  if (uses_scikit_build()) return text_has(pyproject, R"((?m)^(wheel\.)?cmake\s*=\s*false)") ? "" : "CMAKE_ARGS";
  return first_capture(setup, R"(["'](\w*CMAKE(?:_CONFIGURE)?_(?:ARGS|FLAGS|OPTIONS))["'])");
}

void add_wheel_commands(const PythonFiles& files, GuessedScript& build) {
  build.commands.emplace_back(make_venv);
  Strings wheel{"build/venv/bin/python -m pip wheel --verbose --no-deps --wheel-dir build/wheels"};
  const bool needs_torch =
      text_has(files.setup, R"((?m)^\s*(from|import) torch\b)") || text_has(files.pyproject, R"(["']torch\b)");
  if (needs_torch || !files.declares_build_system()) {
    build.notes.emplace_back(
        "The wheel is built with the packages that python3 already has, so that it matches their CUDA.");
    wheel.emplace_back("--no-build-isolation");
    if (auto install = build_requirements(files); !install.empty()) {
      install.insert(install.begin(), "build/venv/bin/python -m pip install");
      append_all(build.commands, {wrapped_command(install), R"(export PATH="$PWD/build/venv/bin:$PATH")"});
    }
  }
  wheel.emplace_back(".");
  append_all(build.commands, {wrapped_command(wheel),
                              "build/venv/bin/python -m pip install --no-deps --force-reinstall build/wheels/*.whl"});
}

}  // namespace archgrid
