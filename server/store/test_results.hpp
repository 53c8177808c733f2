#pragma once

#include <cstdint>
#include <vector>

#include "core/base/strings.hpp"
#include "core/model/test_result.hpp"

namespace archgrid {

class Connection;

/// Throws InputError if two have one name.
void insert_test_results(Connection& connection, std::int64_t attempt_id, const std::vector<TestResult>& tests);

/// Those of the cell's last attempt: failures first, then by name.
std::vector<TestResult> list_test_results(Connection& connection, std::int64_t cell_id, std::int64_t offset,
                                          std::int64_t limit);

std::optional<TestResult> find_test_result(Connection& connection, std::int64_t cell_id, const std::string& name);

/// The names of the tests that any of the cells has: those that fail somewhere first.
Strings list_test_names(Connection& connection, const std::vector<std::int64_t>& cell_ids, std::int64_t offset,
                        std::int64_t limit);

/// The first few tests that fail in one cell and pass in the other.
Strings tests_failing_only_in(Connection& connection, std::int64_t cell_id, std::int64_t other_cell_id);

}  // namespace archgrid
