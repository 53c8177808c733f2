#pragma once

#include "server/scheduling/scheduler.hpp"

namespace archgrid {

/// Gives each bisection whose last probe has ended its next one, or its answer. All that it goes by is in the database,
/// so a restart loses nothing.
void advance_bisections(Scheduler& scheduler);

}  // namespace archgrid
