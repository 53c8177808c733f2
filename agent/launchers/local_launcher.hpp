#pragma once

#include "agent/launchers/launcher.hpp"
#include "agent/phases/run_phase.hpp"

namespace archgrid {

/// Which cards get a canary before they are used.
enum class ProvenCards : std::uint8_t { all_idle, only_taken };

class LocalLauncher : public Launcher {
 public:
  LocalLauncher(const AgentSettings& settings, ProvenCards proven)
      : settings_(settings), proven_(proven), monitor_(settings) {}

  /// A cell starts from the inventory that it was claimed with. Its tests ask the driver again as they get their cards.
  Inventory take_inventory() override { return monitor_.take_inventory(std::chrono::seconds(30)); }

  Inventory get_ready(const std::stop_token& stop) override {
    constexpr Milliseconds age(500);
    if (proven_ == ProvenCards::all_idle) monitor_.prove_cards(age, stop);
    return monitor_.take_inventory(age);
  }

  void lift_quarantines(const Strings& ids) override { monitor_.health().lift(ids); }

  LauncherTraits traits() const override { return {}; }

  PhaseResult run(const PhaseOrder& order, const PhaseChannel& channel) override {
    return run_phase(host(), order, channel);
  }

 protected:
  PhaseHost host() { return {settings_, monitor_}; }

 private:
  const AgentSettings& settings_;
  ProvenCards proven_;
  HostMonitor monitor_;
};

}  // namespace archgrid
