#pragma once

#include "agent/phases/phase_order.hpp"
#include "agent/phases/phase_steps.hpp"
#include "process/process.hpp"

namespace archgrid {

/// Where a shell's own output goes. Its input is this process's.
struct ShellOutput {
  OutputSink output;
  OutputSink errors;
};

/// Does what a test phase does before its first step, and then runs bash in place of the steps, without the witness.
/// The cards of `cell.tools.gpu`, if any, are held until it ends. Returns the shell's exit code, and throws if it
/// cannot start or is stopped.
int run_shell_phase(const PhaseHost& host, const PreparedCell& cell, const PhaseChannel& channel,
                    const ShellOutput& output);

}  // namespace archgrid
