#pragma once

#include <functional>

#include "core/model/run.hpp"

namespace archgrid {

// Results for spreadsheets and for other tools.

/// A row for each cell, with a column `values.KEY` for each key.
std::string cells_csv(const std::vector<Cell>& cells, const Strings& keys);
std::string tests_csv(const std::vector<TestResult>& tests);

/// A suite for each cell. One that failed, or did not run, has a case of its own that says so.
std::string cells_junit(const std::vector<Cell>& cells, const Strings& keys,
                        const std::function<std::vector<TestResult>(const Cell&)>& tests_of);

}  // namespace archgrid
