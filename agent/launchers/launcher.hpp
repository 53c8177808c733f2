#pragma once

#include "agent/phases/phase_order.hpp"

namespace archgrid {

struct LauncherTraits {
  std::optional<std::size_t> cell_limit;  // none where the machine's own cores and cards decide
  bool tests_where_it_builds = true;
  bool has_cache = true;  // builds see the agent's
  /// A phase goes on when the agent dies, and `run` with the same order and spool folder finds it again.
  bool outlasts_agent = false;
};

/// Where an agent's builds and tests run. Safe for many threads.
class Launcher {
 public:
  virtual ~Launcher() = default;

  virtual Inventory take_inventory() = 0;

  /// The same, after the chores that come before a claim. Throws on `stop`.
  virtual Inventory get_ready(const std::stop_token& stop) = 0;

  virtual void lift_quarantines(const Strings& /*ids*/) {}

  virtual LauncherTraits traits() const = 0;
  /// Returns once nothing of the phase is left running.
  virtual PhaseResult run(const PhaseOrder& order, const PhaseChannel& channel) = 0;
};

}  // namespace archgrid
