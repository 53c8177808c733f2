#pragma once

#include <utility>

#include "agent/launchers/local_launcher.hpp"
#include "agent/phases/shell_phase.hpp"

namespace archgrid {

/// Builds on this machine, and opens a shell in place of the tests. For one cell.
class ShellLauncher : public LocalLauncher {
 public:
  ShellLauncher(const AgentSettings& settings, ShellOutput output)
      : LocalLauncher(settings, ProvenCards::only_taken), output_(std::move(output)) {}

  /// A shell has no result.
  PhaseResult run(const PhaseOrder& order, const PhaseChannel& channel) override {
    if (order.phase() == Phase::build) return LocalLauncher::run(order, channel);
    exit_code_ = run_shell_phase(host(), order.cell, channel, output_);
    return {};
  }

  int exit_code() const { return exit_code_; }

 private:
  ShellOutput output_;
  int exit_code_ = 0;
};

}  // namespace archgrid
