#include "server/store/cells.hpp"

#include "server/store/connection.hpp"
#include "server/store/grids.hpp"
#include "server/store/last_results.hpp"

namespace archgrid {

namespace {

/// Of the group that has the cell ?1.
const std::string in_group = R"(
    state = 'queued' AND (run_id, demand_number, carried_build) =
      (SELECT run_id, demand_number, carried_build FROM cells WHERE id = ?1))";

std::optional<CarriedBuild> read_carried_build(const Rows& row) {
  const auto text = row.text("carried_build");
  return text.empty() ? std::nullopt : std::optional(decode<CarriedBuild>(text));
}

/// Decodes a column's text only where it differs from the row before. A run's cells have much in common.
template <typename Value>
class RepeatedColumn {
 public:
  explicit RepeatedColumn(const char* name) : name_(name) {}

  const Value& read(const Rows& row) {
    if (auto text = row.text(name_); text != text_) {
      value_ = decode<Value>(text);
      text_ = std::move(text);
    }
    return value_;
  }

 private:
  const char* name_;
  std::optional<std::string> text_;
  Value value_;
};

struct CellColumns {
  RepeatedColumn<Demand> demand{"demand"};
  RepeatedColumn<std::vector<Expectation>> expectations{"expectations"};
  RepeatedColumn<Outcome> outcome{"outcome"};
  RepeatedColumn<TestCounts> tests{"tests"};
  RepeatedColumn<Strings> failed_tests{"failed_tests"};
};

Cell read_cell_with(CellColumns& columns, const Rows& row) {
  Cell cell;
  cell.id = row.integer("id");
  cell.run_id = row.integer("run_id");
  decode_into(row.text("values"), cell.values);
  cell.demand = columns.demand.read(row);
  cell.required = row.flag("required");
  cell.expectations = columns.expectations.read(row);
  cell.outcome = columns.outcome.read(row);
  cell.outcome.state = from_name<CellState>(row.text("state"));
  cell.outcome.reason = row.text("reason");
  cell.carried_build = read_carried_build(row);
  cell.expected = row.flag("expected");
  cell.broken_expectation = row.text("broken_expectation");
  cell.tests = columns.tests.read(row);
  cell.failed_tests = columns.failed_tests.read(row);
  if (const auto checks = row.text("measure"); checks != "{}") decode_into(checks, cell.measure);
  cell.host = row.text("host");
  cell.finished_at_ms = row.optional_integer("finished_at_ms");
  return cell;
}

Cell read_cell(const Rows& row) {
  CellColumns columns;
  return read_cell_with(columns, row);
}

}  // namespace

std::vector<std::int64_t> insert_cells(Connection& connection, std::int64_t project_id, std::int64_t run_id,
                                       const std::vector<PlannedCell>& cells) {
  std::map<Demand, std::int64_t> demand_numbers;
  std::vector<std::int64_t> ids;
  for (const auto& cell : cells) {
    const auto combination = encode(combination_of(cell.values));
    const auto demand_number = demand_numbers.try_emplace(cell.demand, demand_numbers.size()).first->second;
    connection.execute(R"(INSERT OR IGNORE INTO combinations (project_id, "values") VALUES (?, ?))", project_id,
                       combination);
    ids.push_back(connection.insert(R"(
        INSERT INTO cells (combination_id, run_id, "values", demand, demand_number, required, expectations, build_key,
                           state, reason)
        SELECT id, ?, ?, ?, ?, ?, ?, nullif(?, ''), 'queued', '' FROM combinations
        WHERE project_id = ? AND "values" = ?)",
                                    run_id, encode(cell.values), encode(cell.demand), demand_number, cell.required,
                                    encode(cell.expectations), cell.demand.is_carried ? cell.build_key() : "",
                                    project_id, combination));
  }
  return ids;
}

std::optional<Cell> find_cell(Connection& connection, std::int64_t id) {
  return connection.first(read_cell, "SELECT * FROM cells WHERE id = ?", id);
}

std::vector<Cell> cells_of_run(Connection& connection, std::int64_t run_id) {
  std::vector<Cell> cells;
  cells.reserve(connection.integer("SELECT count(*) FROM cells WHERE run_id = ?", run_id).value());
  CellColumns columns;
  for (auto rows = connection.query("SELECT * FROM cells WHERE run_id = ? ORDER BY id", run_id); rows.next();)
    cells.push_back(read_cell_with(columns, rows));
  return cells;
}

void update_cell(Connection& connection, const Cell& cell) {
  const bool has_ended = !is_under_way(cell.state());
  connection.execute(
      R"(UPDATE cells SET state = ?, reason = ?, host = ?, outcome = ?, expected = ?, broken_expectation = ?, tests = ?,
                          failed_tests = ?, carried_build = ?, cpu = ?, finished_at_ms = ? WHERE id = ?)",
      cell.state(), cell.outcome.reason, cell.host, encode(cell.outcome), cell.expected, cell.broken_expectation,
      encode(cell.tests), encode(cell.failed_tests), cell.carried_build ? encode(*cell.carried_build) : "",
      name_of(cell.outcome.evidence.cpu()), has_ended ? std::optional(unix_time_ms()) : std::nullopt, cell.id);
  if (!has_ended) return;
  enter_in_grid(connection, cell);
  note_last_result(connection, cell);
}

void save_measure_checks(Connection& connection, std::int64_t cell_id, const MeasureChecks& checks) {
  connection.execute("UPDATE cells SET measure = ? WHERE id = ?", encode(checks), cell_id);
  if (checks.failure() != nullptr) note_last_failure(connection, cell_id);
}

std::vector<RunUnderWay> runs_under_way(Connection& connection, bool local) {
  const auto read_run = [](const Rows& row) {
    RunUnderWay run{row.integer("id"), Lane{row.integer("project_id"), row.text("lane")}, row.integer("running_cells")};
    if (!row.is_null("probed_host")) run.probed_host = row.text("probed_host");
    return run;
  };
  auto runs = connection.all(read_run, R"(
      SELECT id, project_id, ref || ' ' || ifnull(pull_request, '') || selection AS lane,
             (SELECT count(*) FROM cells INDEXED BY cells_running
              WHERE run_id = runs.id AND state IN ('building', 'testing')) AS running_cells,
             (SELECT host FROM bisections JOIN cells ON cells.id = cell_id WHERE bisections.id = bisection_id) AS probed_host
      FROM runs INDEXED BY runs_under_way WHERE verdict IS NULL AND local = ?)",
                             local);
  std::ranges::sort(runs, {}, &RunUnderWay::id);
  return runs;
}

std::vector<QueuedGroup> queued_groups_of_run(Connection& connection, std::int64_t run_id) {
  // It steps through the index from one group to the next, as GROUP BY would read every cell.
  const auto first_where = [](const std::string& condition) {
    return R"(SELECT cells.id AS id, demand_number, carried_build, demand, source, trust
              FROM cells INDEXED BY cells_queued CROSS JOIN runs ON runs.id = ?1
              WHERE state = 'queued' AND run_id = ?1 AND )" +
           condition + " ORDER BY demand_number, carried_build, cells.id LIMIT 1";
  };
  static const auto of_next_demand = first_where("demand_number > ?2");
  static const auto of_next_build = first_where("demand_number = ?2 AND carried_build > ?3");

  std::int64_t demand_number = -1;
  std::string carried_build;
  const auto read_group = [&](const Rows& row) {
    demand_number = row.integer("demand_number");
    carried_build = row.text("carried_build");
    const Code code{decode<Source>(row.text("source")), from_name<Trust>(row.text("trust"))};
    const PlacementRequest request{decode<Demand>(row.text("demand")), code, read_carried_build(row)};
    return QueuedGroup{run_id, row.integer("id"), request};
  };
  std::vector<QueuedGroup> groups;
  while (auto group = connection.first(read_group, of_next_demand, run_id, demand_number)) {
    for (; group; group = connection.first(read_group, of_next_build, run_id, demand_number, carried_build))
      groups.push_back(std::move(*group));
  }
  std::ranges::sort(groups, {}, &QueuedGroup::first_cell_id);
  return groups;
}

std::vector<QueuedGroup> queued_groups(Connection& connection, bool local) {
  std::vector<QueuedGroup> groups;
  for (const auto& run : runs_under_way(connection, local))
    std::ranges::move(queued_groups_of_run(connection, run.id), std::back_inserter(groups));
  return groups;
}

std::vector<Cell> cells_of_group(Connection& connection, const QueuedGroup& group) {
  return connection.all(read_cell, "SELECT * FROM cells WHERE " + in_group, group.first_cell_id);
}

std::int64_t count_cells_of_group(Connection& connection, const QueuedGroup& group, std::optional<std::int64_t> most) {
  const auto query = "SELECT count(*) FROM (SELECT 1 FROM cells WHERE " + in_group + " LIMIT ?2)";
  return connection.integer(query, group.first_cell_id, most.value_or(-1)).value();
}

std::optional<std::int64_t> next_cell_of_group(Connection& connection, const QueuedGroup& group, Turn turn,
                                               const std::string& host, std::int64_t after_id) {
  const auto next_in = [](const std::string& index, const std::string& condition) {
    return "SELECT id FROM cells INDEXED BY " + index + " WHERE id > ?2 AND " + condition + in_group +
           " ORDER BY id LIMIT 1";
  };
  static const auto failed = next_in("cells_that_failed_before", "failed_before AND");
  static const auto warm = next_in("cells_with_warm_hosts", "warm_host != '' AND warm_host = ?3 AND");
  static const auto any = next_in("cells_queued", "");
  if (turn == Turn::warm) return connection.integer(warm, group.first_cell_id, after_id, host);
  return connection.integer(turn == Turn::failed_before ? failed : any, group.first_cell_id, after_id);
}

bool set_waiting_reason(Connection& connection, const QueuedGroup& group, const std::string& reason) {
  return connection.execute("UPDATE cells SET reason = ?2 WHERE reason != ?2 AND " + in_group, group.first_cell_id,
                            reason) > 0;
}

}  // namespace archgrid
