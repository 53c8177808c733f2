#pragma once

#include "agent/work/phase_order.hpp"

namespace archgrid {

/// Where an agent's builds and tests run. Safe for many threads.
class Launcher {
 public:
  virtual ~Launcher() = default;

  virtual Inventory take_inventory() = 0;

  /// The same, after the chores that come before a claim. Throws on `stop`.
  virtual Inventory get_ready(const std::stop_token& stop) = 0;

  virtual void lift_quarantines(const Strings& /*ids*/) {}

  /// How many cells may be under way. Nothing where the machine's own cores and cards decide.
  virtual std::optional<std::size_t> cell_limit() const { return std::nullopt; }

  /// Whether each phase runs on a machine of its own. It then outlasts the agent, and `run` with the same order and
  /// spool folder finds it again.
  virtual bool is_remote() const { return false; }

  /// Returns once nothing of the phase is left running.
  virtual PhaseResult run(const PhaseOrder& order, const PhaseChannel& channel) = 0;
};

}  // namespace archgrid
