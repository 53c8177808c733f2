#pragma once

#include <string>

#include "core/base/json_fwd.hpp"
#include "core/model/run.hpp"
#include "core/verdict/change.hpp"
#include "server/views/bisection_view.hpp"
#include "server/views/paging.hpp"

namespace archgrid {

class Connection;

struct HistoryPoint {
  Cell cell;
  std::string digest;
  std::optional<TestResult> test;
  std::optional<std::int64_t> duration_ms;
  std::string subject;  // of the commit, if an agent has listed it
  std::string author;
};

/// The latest stretch of failures. Results that say nothing either way do not interrupt it.
struct Regression {
  std::optional<HistoryPoint> last_good;
  HistoryPoint first_bad;
  std::optional<HistoryPoint> fixed;
  std::vector<HostChange> host_changes;          // between the first two
  std::optional<std::int64_t> untested_commits;  // likewise; empty if that is not known
  std::optional<BisectionView> bisection;
};

struct Flakiness {
  std::int64_t runs = 0;
  std::int64_t passed_on_retry = 0;
  std::int64_t commits_with_both_results = 0;
};

/// The results of a cell's combination over time, newest first; with `test`, those of that test in it.
struct HistoryView {
  Project project;
  Values values;
  Strings keys;
  std::string ref;
  bool local = false;
  std::string test;
  std::optional<Regression> regression;
  Flakiness flakiness;
  std::vector<HistoryPoint> points;
  NextOffset next_offset;
};

ARCHGRID_DECLARE_OUTPUT_JSON(Flakiness);
ARCHGRID_DECLARE_OUTPUT_JSON(HistoryView);

/// An empty `ref` means the cell's own, or its base if its run is outside any branch's history.
HistoryView history_view(Connection& connection, std::int64_t cell_id, const std::string& ref, const std::string& test,
                         const Page& page);

}  // namespace archgrid
