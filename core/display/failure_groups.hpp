#pragma once

#include <vector>

#include "core/model/test_result.hpp"

namespace archgrid {

/// Tests that failed with the same error. It points into the list that it was made from.
using FailureGroup = std::vector<const TestResult*>;

/// The failed ones of `tests`, in the order of each group's first. Messages count as the same if they differ only in
/// the test's own name, in places in the source, and in times, addresses and process numbers.
std::vector<FailureGroup> group_failures(const std::vector<TestResult>& tests);

}  // namespace archgrid
