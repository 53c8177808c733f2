#pragma once

#include <cstdint>

#include "core/base/json_fwd.hpp"
#include "server/views/paging.hpp"

namespace archgrid {

class Connection;

/// The `kernels` that the cell has built or run.
Json cell_kernels_view(Connection& connection, std::int64_t id, const Page& page);

/// The `kernels` that none of the run's cells ran, or only those with some values.
Json run_kernels_view(Connection& connection, std::int64_t id, const Page& page);

}  // namespace archgrid
