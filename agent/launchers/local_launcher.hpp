#pragma once

#include "agent/launchers/launcher.hpp"
#include "agent/work/phase_runner.hpp"

namespace archgrid {

class LocalLauncher : public Launcher {
 public:
  explicit LocalLauncher(const AgentSettings& settings) : settings_(settings), monitor_(settings) {}

  /// A cell starts from the inventory that it was claimed with. Its tests ask the driver again as they get their cards.
  Inventory take_inventory() override { return monitor_.take_inventory(std::chrono::seconds(30)); }

  Inventory get_ready(const std::stop_token& stop) override {
    constexpr Milliseconds age(500);
    if (settings_.proves_idle_cards) monitor_.prove_cards(age, stop);
    return monitor_.take_inventory(age);
  }

  void lift_quarantines(const Strings& ids) override { monitor_.health().lift(ids); }

  PhaseResult run(const PhaseOrder& order, const PhaseChannel& channel) override {
    return run_phase(settings_, monitor_, order, channel);
  }

 private:
  const AgentSettings& settings_;
  HostMonitor monitor_;
};

}  // namespace archgrid
