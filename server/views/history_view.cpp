#include "server/views/history_view.hpp"

#include <set>

#include "core/base/json.hpp"
#include "server/refusal.hpp"
#include "server/store/attempts.hpp"
#include "server/store/cells.hpp"
#include "server/store/runs.hpp"
#include "server/store/test_results.hpp"
#include "server/views/comparison.hpp"

namespace archgrid {

namespace {

constexpr std::int64_t points_for_analysis = 500;

struct Point {
  PastCell cell;
  std::optional<TestResult> test;
  CellState state;  // for a test, `passed`, `failed`, or `built` where it did not run
};

Point load_point(Connection& connection, const PastCell& cell, const std::string& test) {
  Point point{cell, std::nullopt, cell.state};
  if (test.empty()) return point;
  point.test = find_test_result(connection, cell.id, test);
  if (!point.test || point.test->status == TestStatus::skipped) {
    point.state = CellState::built;
  } else {
    point.state = is_failure(point.test->status) ? CellState::failed : CellState::passed;
  }
  return point;
}

Cell whole_cell(Connection& connection, const Point& point) { return find_cell(connection, point.cell.id).value(); }

std::optional<std::int64_t> duration_of(Connection& connection, const Point& point, bool is_of_test) {
  if (is_of_test) return point.test ? std::optional(point.test->duration_ms) : std::nullopt;
  std::optional<std::int64_t> sum;
  for (const auto& attempt : attempts_of_cell(connection, point.cell.id)) {
    if (attempt.reported)
      sum = sum.value_or(0) + *attempt.finished_at_ms - attempt.started_at_ms.value_or(*attempt.finished_at_ms);
  }
  return sum;
}

/// The latest stretch of failures. Results that say nothing either way do not interrupt it.
template <typename Describe>
Json latest_regression(Connection& connection, const std::vector<Point>& points, const Describe& describe_point) {
  const auto is_bad = [](const Point& point) { return is_failure(point.state); };
  const auto last_bad = std::ranges::find_if(points, is_bad);
  if (last_bad == points.end()) return {};
  const auto is_good = [&](const Point& point) { return came_through(point.state, last_bad->state); };
  const auto last_good = std::find_if(last_bad, points.end(), is_good);
  const auto first_bad = std::ranges::find_if(std::make_reverse_iterator(last_good), points.rend(), is_bad);
  const auto fixed = std::find_if(std::make_reverse_iterator(last_bad), points.rend(), is_good);
  const bool has_good = last_good != points.end();
  std::vector<HostChange> changes;
  if (has_good) changes = host_changes(whole_cell(connection, *last_good), whole_cell(connection, *first_bad));
  return {{"last_good", has_good ? describe_point(*last_good) : Json()},
          {"first_bad", describe_point(*first_bad)},
          {"fixed", fixed == points.rend() ? Json() : describe_point(*fixed)},
          {"host_changes", changes}};
}

Json flakiness_of(const std::vector<Point>& points, bool is_of_test) {
  std::map<std::string, std::set<CellState>> states_by_commit;
  std::int64_t runs = 0;
  std::int64_t passed_on_retry = 0;
  for (const auto& point : points) {
    if (!ran_tests(point.state)) continue;
    ++runs;
    if (is_of_test ? point.test->status == TestStatus::flaky : point.cell.passed_on_retry) ++passed_on_retry;
    states_by_commit[point.cell.digest].insert(point.state);
  }
  return {{"runs", runs},
          {"passed_on_retry", passed_on_retry},
          {"commits_with_both_results",
           std::ranges::count_if(states_by_commit, [](const auto& commit) { return commit.second.size() > 1; })}};
}

}  // namespace

Json history_view(Connection& connection, std::int64_t cell_id, const std::string& ref, const std::string& test,
                  const Page& page) {
  const auto cell = found(find_cell(connection, cell_id), "cell", cell_id);
  const auto run = find_run(connection, cell.run_id).value();
  const auto& origin = run.provenance;
  Lineage lineage{run.local, ref.empty() ? origin.ref : ref};
  if (ref.empty() && !updates_branch(origin)) lineage = base_of(connection, run);

  std::vector<Point> points;
  for (const auto& past :
       cells_in_lineage(connection, cell_id, lineage, std::max(points_for_analysis, page.offset + page.limit + 1)))
    points.push_back(load_point(connection, past, test));
  const auto describe_point = [&](const Point& point) {
    return Json{{"cell", whole_cell(connection, point)},
                {"digest", point.cell.digest},
                {"test", point.test},
                {"duration_ms", duration_of(connection, point, !test.empty())}};
  };
  Json view{{"project", run.project},
            {"values", combination_of(cell.values)},
            {"keys", run.keys},
            {"ref", lineage.ref},
            {"local", lineage.local},
            {"test", test},
            {"regression", latest_regression(connection, points, describe_point)},
            {"flakiness", flakiness_of(points, !test.empty())},
            {"points", Json::array()}};
  view["next_offset"] = page.cut(points);
  for (const auto& point : points) view["points"].push_back(describe_point(point));
  return view;
}

}  // namespace archgrid
