#pragma once

#include "core/base/json_fwd.hpp"
#include "core/model/run.hpp"
#include "server/views/paging.hpp"

namespace archgrid {

class Connection;

/// In JSON, the cell's fields stand beside `attempts`.
struct CellView {
  Cell cell;
  std::vector<Attempt> attempts;  // those that have started, after the build of another cell that this one has used
};

struct CellTestsView {
  std::vector<TestResult> tests;  // failures first
  NextOffset next_offset;
};

ARCHGRID_DECLARE_OUTPUT_JSON(CellView);
ARCHGRID_DECLARE_OUTPUT_JSON(CellTestsView);

// Each refuses an unknown id with 404.

CellView cell_view(Connection& connection, std::int64_t id);
CellTestsView cell_tests_view(Connection& connection, std::int64_t id, const Page& page);

/// In Markdown.
std::string cell_bug_report(Connection& connection, std::int64_t id);

}  // namespace archgrid
