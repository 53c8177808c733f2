#pragma once

#include "server/scheduling/scheduler.hpp"
#include "server/store/runs.hpp"

namespace archgrid {

/// In a fleet with both kinds of CPU, sends each cell that names none back to the kind on which it last failed, if a
/// host of that kind can take it now. Otherwise a pass on the other kind would look like a fix.
void return_to_failing_cpus(Scheduler& scheduler, Connection& connection, const RunRequest& request,
                            const RunOrigin& origin, Plan& plan);

}  // namespace archgrid
