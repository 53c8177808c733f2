#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/matrix/matrix.hpp"
#include "core/model/values.hpp"
#include "process/process.hpp"

namespace archgrid {

/// The variables of `env` on which all these steps agree.
Values variables_shared_by(const std::vector<Step>& steps);

/// Writes bash scripts that run a phase's steps by hand, from a shell. They judge no output and have no time limit.
/// Each holds only what its steps' environment has apart from the shell's, and so none of the owner's secrets.
struct StepScripts {
  fs::path directory;  // where steps start
  Environment of_shell;

  /// It ends at the first step that fails. `of_phase` is the environment before each step's own `env`.
  std::string for_build(const std::vector<Step>& steps, const Environment& of_phase) const;

  /// It runs every step, and fails if any did.
  std::string for_tests(const std::vector<Step>& steps, const Environment& of_phase,
                        std::optional<SanitizerTool> sanitizer) const;
};

}  // namespace archgrid
