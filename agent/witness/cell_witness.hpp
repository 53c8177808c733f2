#pragma once

#include "agent/host_monitor.hpp"
#include "agent/witness/witnessed_tests.hpp"
#include "agent/work/phase_order.hpp"
#include "core/witness/findings.hpp"

namespace archgrid {

/// Gathers the testimony for one cell. Its functions are called in their order here.
class CellWitness {
 public:
  /// Reads the kernels of the build. `runner` must outlast this.
  CellWitness(const AgentSettings& settings, const PhaseOrder& order, const BuildRecord& record,
              const StepRunner& runner);

  /// For a cell that is only built, in place of all that follows.
  void list_kernels(AttemptReport& report);

  void take_cards(const std::vector<Card>& cards, HostMonitor& monitor);

  /// The file that a sandbox must show; empty if there is none.
  const fs::path& cupti() const { return cupti_; }

  AttemptReport run_tests();
  void name_kernels();
  WitnessFindings weigh(ListedUse listed);
  void conclude(WitnessFindings findings, AttemptReport& report) const;

 private:
  const AgentSettings& settings_;
  const PhaseOrder& order_;
  const StepRunner& runner_;
  WitnessMode mode_ = order_.cell.demand.witness;
  WitnessedTests tests_{order_.matrix.recipe, runner_};
  Testimony testimony_;
  std::string doubt_of_list_;
  fs::path cupti_;
};

}  // namespace archgrid
