#pragma once

#include "agent/launchers/launcher.hpp"
#include "agent/work/phase_runner.hpp"

namespace archgrid {

class LocalLauncher : public Launcher {
 public:
  explicit LocalLauncher(const AgentSettings& settings) : settings_(settings), monitor_(settings) {}

  Inventory take_inventory() override { return monitor_.take_inventory(); }

  Inventory get_ready(const std::stop_token& stop) override {
    return settings_.proves_idle_cards ? monitor_.prove_cards_and_take_inventory(stop) : take_inventory();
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
