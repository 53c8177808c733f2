#pragma once

#include "agent/phases/phase_order.hpp"
#include "agent/spool/spool_entry.hpp"

namespace archgrid {

/// Copies the cell's outputs to its spool entry, if this phase is the last on this host. It reads the work folder from
/// outside, so it does not matter where the steps ran, or how they ended. Never throws.
Outputs keep_outputs(const AgentSettings& settings, const PreparedCell& cell, const SpoolEntry& entry, Phase phase,
                     const Outcome& outcome, const std::stop_token& stop);

}  // namespace archgrid
