#pragma once

#include <optional>

#include "core/model/job.hpp"
#include "core/model/messages.hpp"
#include "server/access/caller.hpp"
#include "server/scheduling/scheduler.hpp"

namespace archgrid {

/// Empty when nothing fits this host. Two agents never get one cell. `patience` is how long the claim will wait.
std::optional<Assignment> claim_next_cell(Scheduler& scheduler, const Caller& caller, const Claim& claim,
                                          Milliseconds patience);

}  // namespace archgrid
