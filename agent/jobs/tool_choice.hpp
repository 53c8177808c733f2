#pragma once

#include "agent/phases/phase_order.hpp"
#include "core/model/demand.hpp"
#include "core/model/job.hpp"

namespace archgrid {

// The server is trusted with nothing but the choice of the cell, so the agent checks by the same rules that it can
// serve it. Both throw RefusedWork for a card that the cell does not ask for, and else what the host lacks.

CellTools tools_to_build(const Demand& demand, const Assignment& assignment, const Inventory& inventory,
                         const std::string& host);

/// `toolkit` is the version that made the build.
CellTools tools_to_test(const Demand& demand, const Assignment& assignment, const Inventory& inventory,
                        const std::string& host, const std::string& toolkit);

}  // namespace archgrid
