#pragma once

#include <string>

#include "core/display/card_grid.hpp"

namespace archgrid {

/// Its colour is that of the verdict which a run of these cells has, so it is green only for `passed`.
/// Nor is it green while `is_stale`, which says that newer code has not been run.
std::string badge_svg(const std::string& label, const std::vector<Cell>& cells, bool is_stale = false);

std::string grid_svg(const std::string& title, const CardGrid& grid);

}  // namespace archgrid
