#pragma once

#include "core/model/outcome.hpp"
#include "server/access/caller.hpp"
#include "server/scheduling/scheduler.hpp"

namespace archgrid {

/// Ends a lease's attempt with what its agent has found. Refuses with 410 a lease that is lost, and throws InputError
/// for a result that its own evidence does not bear out.
void accept_result(Scheduler& scheduler, const Caller& caller, const std::string& lease, const AttemptResult& result);

}  // namespace archgrid
