#pragma once

#include "agent/phases/phase_order.hpp"
#include "core/model/demand.hpp"
#include "core/model/job.hpp"
#include "core/placement/host_match.hpp"

namespace archgrid {

// The server is trusted with nothing but the choice of the cell, so the agent checks by the same rules that it can
// serve it. Both throw RefusedWork for a card that the cell does not ask for, and else what the host lacks.

/// Without the image, which is yet to be pulled.
CellTools tools_of(const HostMatch& match, const std::string& host);

CellTools tools_to_build(const Demand& demand, const Assignment& assignment, const Inventory& inventory,
                         const std::string& host);

/// `toolkit` is the version that made the build.
CellTools tools_to_test(const Demand& demand, const Assignment& assignment, const Inventory& inventory,
                        const std::string& host, const std::string& toolkit);

}  // namespace archgrid
