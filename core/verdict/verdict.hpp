#pragma once

#include "core/model/run.hpp"

namespace archgrid {

/// Sets the summary and problems from the cells, adds to `unchecked`, and gives the verdict once all have ended.
void judge_run(Run& run);

/// Of cells that have all ended.
Verdict verdict_of(const std::vector<Cell>& cells);

/// It had to run its tests, and ended without.
bool misses_requirement(const Cell& cell);

/// Always says how many cells ran and how many were only built.
std::string summarise_cells(const std::vector<Cell>& cells);

}  // namespace archgrid
