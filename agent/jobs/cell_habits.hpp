#pragma once

#include "agent/base/settings.hpp"
#include "agent/jobs/cell_company.hpp"
#include "agent/phases/phase_order.hpp"
#include "core/model/job.hpp"

namespace archgrid {

/// Whether the steps can see their work folder under another path, so that any number of cells have the project's.
/// What a wrapper or a setup makes of that path is unknown.
bool can_see_other_path(const AgentSettings& settings, const PreparedCell& cell);

/// `cache` is that of the cell's build, if one is to start.
CellHabits habits_of(const AgentSettings& settings, const Assignment& assignment, const PreparedCell& cell,
                     const std::optional<CacheGrant>& cache);

}  // namespace archgrid
