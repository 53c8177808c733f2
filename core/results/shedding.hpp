#pragma once

#include "core/results/test_result.hpp"

namespace archgrid {

/// Makes results that are too large to send smaller, and says so in `warnings`. Each call cuts the longest texts to a
/// quarter: first messages, and when those are gone the names. The first few failures stay whole, and no result is
/// lost. False if nothing is left to cut.
bool shed_text(std::vector<TestResult>& tests, Strings& warnings);

}  // namespace archgrid
