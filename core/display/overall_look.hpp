#pragma once

#include <vector>

#include "core/display/cell_look.hpp"

namespace archgrid {

/// For a badge, or a project on the home page. It has the colour of the verdict that a run of these cells has, and its
/// detail counts them. `is_stale` says that a later run could not start.
CellLook look_of_all(const std::vector<Cell>& cells, bool is_stale);

}  // namespace archgrid
