#pragma once

#include "agent/base/settings.hpp"
#include "agent/cards/host_monitor.hpp"
#include "agent/inventory/host_tools.hpp"
#include "agent/phases/phase_order.hpp"
#include "agent/steps/step_environment.hpp"
#include "agent/steps/step_runner.hpp"
#include "agent/surroundings/surroundings.hpp"
#include "agent/witness/cell_witness.hpp"
#include "core/base/linked_stop.hpp"
#include "core/binaries/build_check.hpp"
#include "core/matrix/matrix.hpp"
#include "core/model/artifact.hpp"
#include "core/model/demand.hpp"

namespace archgrid {

/// The machine on which a phase runs.
struct PhaseHost {
  const AgentSettings& settings;
  HostMonitor& monitor;
  std::optional<std::string> card_selection;  // a scheduler's CUDA_VISIBLE_DEVICES, which tests must keep
};

/// What a build and a go at the tests have in common: the runner of their steps, and the record that they add to.
struct PhaseSteps {
  PhaseSteps(const PhaseHost& own_host, const PreparedCell& prepared, const PhaseChannel& own_channel);

  const PhaseHost& host;
  const PreparedCell& cell;
  const PhaseChannel& channel;
  BuildRecord record;
  std::optional<Toolkit> own_toolkit;  // of the cell's setup or image
  Compiler compiler;                   // the one that nvcc will call in a build
  Platform needed_platform;            // by the build that is to be tested
  fs::path jit_cache;                  // of a rehearsal; empty to leave that to the driver
  bool lends_toolkit = true;
  bool has_build_timed_out = false;
  LinkedStop stop;  // ends the steps
  StepRunner runner;

  const Recipe& recipe() const { return cell.matrix.recipe; }
  const Demand& demand() const { return cell.planned.demand; }
  /// Null if the cell's image has its own, or could not be lent this one.
  const Toolkit* host_toolkit() const { return cell.tools.toolkit && lends_toolkit ? &*cell.tools.toolkit : nullptr; }
  /// The one that the steps use.
  const Toolkit* toolkit() const { return own_toolkit ? &*own_toolkit : host_toolkit(); }
  PtxJit ptx_jit() const;
  bool is_rehearsal() const { return demand().is_rehearsed_on(cell.tools.gpu); }
  WitnessRequest witness_request() const;
  /// Gives the runner its surroundings. The cell's own folders and the host's tools are added to `needs`.
  void surround(StepNeeds needs);

  /// The code is held to the card that will run it, or else to the one that the cell names.
  BuildRequest build_request(const DriverVersion& driver) const;
  /// Moves what an inspection has found to the record.
  void take_in_inspection(Outcome& outcome);
};

}  // namespace archgrid
