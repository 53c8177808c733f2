#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "core/model/test_result.hpp"
#include "core/results/readings.hpp"

namespace archgrid {

inline constexpr std::size_t max_junit_bytes = std::size_t{512} << 20;
inline constexpr int max_junit_depth = 64;

using FaultFinder = std::function<std::string(std::string_view output)>;

/// One result for each `testcase` at any depth, less the passes that runners invent. No total is taken from a header.
/// Names may repeat. Throws InputError for anything but whole JUnit XML within the limits. A passing test fails if
/// `find_fault` returns a message for the output that was recorded with it.
/// `properties` gets those that are numbers, as TEST/NAME or SUITE/NAME. `batch_bytes` changes only how much of
/// the file is parsed at once.
std::vector<TestResult> read_junit(std::string_view xml, const FaultFinder& find_fault = {},
                                   Readings* properties = nullptr, std::size_t batch_bytes = 1 << 20);

}  // namespace archgrid
