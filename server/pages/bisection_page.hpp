#pragma once

#include "server/access/caller.hpp"
#include "server/http/message.hpp"
#include "server/views/bisection_view.hpp"

namespace archgrid {

/// A cell's bisection, and the button that starts one. Null if there is neither.
Json bisect_part(Connection& connection, const Run& run, const Cell& cell, const std::optional<BisectionView>& view,
                 const Request& request);

}  // namespace archgrid
