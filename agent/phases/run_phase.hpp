#pragma once

#include "agent/phases/phase_order.hpp"
#include "agent/phases/phase_steps.hpp"
#include "core/model/outcome.hpp"

namespace archgrid {

/// Runs the phase on this machine. A fault of the host is an `error`, and is never thrown.
PhaseResult run_phase(const PhaseHost& host, const PhaseOrder& order, const PhaseChannel& channel);

/// Refused work and bad input are not worth another try.
AttemptResult result_of_error(const std::exception& error);

}  // namespace archgrid
