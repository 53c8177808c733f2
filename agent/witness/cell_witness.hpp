#pragma once

#include "agent/cards/host_monitor.hpp"
#include "agent/witness/witnessed_tests.hpp"
#include "core/witness/findings.hpp"

namespace archgrid {

/// What the witness must know of a cell.
struct WitnessRequest {
  const Recipe& recipe;
  WitnessMode mode = WitnessMode::on;
  const Toolkit* host_toolkit = nullptr;
  fs::path bundle_libraries;
  const Toolkit* own_toolkit = nullptr;  // of the setup or the image
};

/// Gathers the testimony for one cell. Its functions are called in their order here.
class CellWitness {
 public:
  /// Reads the kernels of the build. `runner` must outlast this.
  CellWitness(const AgentSettings& settings, WitnessRequest request, const BuildRecord& record,
              const StepRunner& runner);

  /// For a cell that is only built, in place of all that follows.
  void list_kernels(AttemptResult& result);

  void take_cards(const std::vector<Card>& cards, HostMonitor& monitor);

  /// The file that a sandbox must show; empty if there is none.
  fs::path cupti() const { return is_cupti_inside_ ? fs::path() : cupti_; }

  AttemptResult run_tests(const FolderSetUp& set_up = {});

  /// For a rehearsal's second round.
  AttemptResult repeat_tests(const FolderSetUp& set_up);
  void name_kernels();
  WitnessFindings weigh(ListedUse listed);
  void conclude(WitnessFindings findings, AttemptResult& result) const;

  /// Why the tests would run without it; empty if they would not.
  std::string reason_to_stay_out() const;

  const Testimony& testimony() const { return testimony_; }
  WitnessMode mode() const { return request_.mode; }

 private:
  WitnessFolder::CuptiPlace cupti_place() const;
  const AgentSettings& settings_;
  WitnessRequest request_;
  const StepRunner& runner_;
  WitnessedTests tests_{request_.recipe, runner_};
  Testimony testimony_;
  std::string doubt_of_list_;
  fs::path cupti_;
  bool is_cupti_inside_ = false;  // its path means something only to the steps
};

}  // namespace archgrid
