#pragma once

#include <string>
#include <vector>

#include "core/base/json_fwd.hpp"
#include "core/model/source.hpp"
#include "core/model/test_result.hpp"

namespace archgrid {

// A cell's tests and their messages. `cell_path` is the address of the cell's page.

/// Pieces of text, with paths from the source's root, which link to the commit.
Json message_part(const std::string& text, const Source& source);

/// An entry for each error, with the tests that have it.
Json failures_part(const std::vector<TestResult>& tests, const Source& source, const std::string& cell_path);

Json other_tests_part(const std::vector<TestResult>& tests, const Source& source, const std::string& cell_path);

}  // namespace archgrid
