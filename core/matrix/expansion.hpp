#pragma once

#include <vector>

#include "core/matrix/cell_keys.hpp"

namespace archgrid {

inline constexpr std::size_t max_cells = 10'000;

struct Expansion {
  CellKeys keys;
  std::vector<Values> cells;
  Strings warnings;  // each starts with "LINE: "
};

/// Expands the `matrix:` map by GitHub's rules for axes, exclude and include.
Expansion expand(const Node& matrix, int version);

/// Throws InputError that names the nearest value, unless the filter matches a cell.
void require_a_match(const Values& filter, const std::vector<Values>& cells);

}  // namespace archgrid
