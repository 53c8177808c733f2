#pragma once

#include "server/scheduling/scheduler.hpp"

namespace archgrid {

/// Makes the notices of the branch runs that have ended: of new failures, of those that are mended, and of scheduled
/// runs that could not finish. Where `bisect` is on, a new failure starts a bisection, whose answer its notice awaits.
void review_runs(Scheduler& scheduler);

}  // namespace archgrid
