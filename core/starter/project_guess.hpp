#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/strings.hpp"

namespace archgrid {

/// A choice that the project's files do not settle.
struct Guess {
  std::string choice;  // a sentence
  Strings candidates;  // what else it could be
};

/// The part of a matrix file's `build` or `test` that comes from the project, and what to say above it.
struct GuessedScript {
  Strings commands;  // one may have several lines
  std::vector<Guess> guesses;
  Strings notes;  // what the maintainer should know

  bool empty() const { return commands.empty(); }
};

struct GuessedTests : GuessedScript {
  std::string results;  // the JUnit file
};

/// Arguments for a build tool, and what goes with them.
struct BuildArguments {
  Strings words;
  std::string framework;
  GuessedScript preparation;  // commands that must come first, and the remarks on both
};

/// How sure it is that a build compiles CUDA code, from the least.
enum class CudaEvidence : std::uint8_t { none, through_another_build, in_a_subfolder, at_the_top, in_a_workflow };

/// How a project seems to be built and tested.
struct ProjectGuess {
  std::string style;  // "CMake", "Make", "autotools" or "Python"
  std::string folder = ".";
  CudaEvidence evidence = CudaEvidence::none;
  std::string framework;
  GuessedScript build;
  GuessedTests test;
  std::string binaries;

  /// A script that compiles the CUDA sources ahead of their turn, if it is run before the last command of the build.
  /// It may be empty, and may fail.
  std::string cuda_sources_first;
};

inline CudaEvidence evidence_in(const std::string& folder) {
  return folder == "." ? CudaEvidence::at_the_top : CudaEvidence::in_a_subfolder;
}

}  // namespace archgrid
