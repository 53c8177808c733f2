#pragma once

#include <string>
#include <vector>

#include "core/starter/project_guess.hpp"

namespace archgrid {

/// The files that describe a Python package, without comments.
struct PythonFiles {
  std::string setup;      // setup.py
  std::string pyproject;  // pyproject.toml

  /// The variables of the environment that setup.py reads: each name, and its default if that is plain text.
  std::vector<Strings> environment() const;

  bool declares_build_system() const;
  bool uses_scikit_build() const;

  /// The variable through which the package's build takes arguments for CMake; empty if there is none.
  std::string cmake_arguments_variable() const;
};

/// Builds the wheel into build/wheels, and installs it in build/venv.
void add_wheel_commands(const PythonFiles& files, GuessedScript& build);

}  // namespace archgrid
