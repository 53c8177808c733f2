#pragma once

#include "core/model/messages.hpp"
#include "server/access/caller.hpp"
#include "server/scheduling/cell_updates.hpp"

namespace archgrid {

/// Gives the claim its attempts, if a cell fits its host. Fair shares choose the run, and `Turn` the cell.
void lease_first_fitting_cell(Scheduler& scheduler, Connection& connection, CellUpdates& updates, const Caller& caller,
                              const Claim& claim);

}  // namespace archgrid
