#pragma once

#include "core/model/bisection.hpp"
#include "core/model/run.hpp"

namespace archgrid {

/// The failure that a bisection looks for.
struct SoughtFailure {
  Cell cell;
  std::vector<TestResult> tests;  // empty if the cell has failed as a whole
};

/// `results` are those that the cell has of the sought tests. A failure of another kind is never `bad`, as the commit
/// that brought it may be another.
ProbeResult judge_probe(const SoughtFailure& sought, const Cell& cell, const std::vector<TestResult>& results);

}  // namespace archgrid
