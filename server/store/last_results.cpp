#include "server/store/last_results.hpp"

#include "core/verdict/verdict.hpp"
#include "server/store/connection.hpp"

namespace archgrid {
namespace {

/// The key of the cell ?1 in `last_failures`, unless it belongs to a bisection or a report.
const std::string failure_key = "combination_id, local, ref, ifnull(pull_request, 0)";
const std::string from_counted_cell = R"(
    FROM cells JOIN runs ON runs.id = run_id WHERE cells.id = ?1 AND bisection_id IS NULL AND purpose != 'contributed' )";

/// So that the rerun of an old commit changes nothing.
const std::string is_not_newer =
    " (SELECT place FROM cells WHERE id = last_failures.cell_id) <= (SELECT place FROM cells WHERE id = ?1)";

const std::string combination_subject = "'combination ' || combination_id";
const std::string toolkit_subject = R"('toolkit ' || ifnull("values" ->> 'toolkit', ''))";

}  // namespace

void note_last_failure(Connection& connection, std::int64_t cell_id) {
  static const auto sql = "INSERT INTO last_failures SELECT " + failure_key + ", cells.id" + from_counted_cell +
                          "ON CONFLICT DO UPDATE SET cell_id = ?1 WHERE" + is_not_newer;
  connection.execute(sql, cell_id);
}

void note_last_result(Connection& connection, const Cell& ended_cell) {
  static const auto forget = "DELETE FROM last_failures WHERE (combination_id, local, ref, pull_request) = (SELECT " +
                             failure_key + from_counted_cell + ") AND" + is_not_newer;
  const auto state = ended_cell.state();
  if (fails_its_run(ended_cell)) {
    note_last_failure(connection, ended_cell.id);
  } else if (state == CellState::built || ran_tests(state) || is_failure(state)) {
    connection.execute(forget, ended_cell.id);
  }
}

void note_last_builder(Connection& connection, std::int64_t cell_id, const std::string& host) {
  static const auto sql = R"(
      INSERT INTO last_builders
      SELECT project_id, trust, CASE column1 WHEN 1 THEN )" +
                          combination_subject + " WHEN 2 THEN " + toolkit_subject + R"( ELSE 'project' END, ?2
      FROM cells JOIN runs ON runs.id = run_id JOIN (VALUES (1), (2), (3)) WHERE cells.id = ?1 AND NOT local
      ON CONFLICT DO UPDATE SET host = ?2 WHERE host != ?2)";
  connection.execute(sql, cell_id, host);
}

void mark_cells_by_last_results(Connection& connection, std::int64_t run_id) {
  connection.execute(R"(
      UPDATE cells SET failed_before = 1 WHERE run_id = ?1 AND EXISTS (
        SELECT 1 FROM runs CROSS JOIN last_failures AS failure
        WHERE runs.id = ?1 AND failure.combination_id = cells.combination_id AND failure.local = runs.local
          AND ((failure.ref, failure.pull_request) = (runs.ref, ifnull(runs.pull_request, 0))
               OR (failure.pull_request = 0 AND base != '' AND failure.ref IN (base, 'refs/heads/' || base)))))",
                     run_id);

  const auto builder_of = [](const std::string& subject) {
    return "(SELECT last_builders.host FROM runs CROSS JOIN last_builders USING (project_id, trust) "
           "WHERE runs.id = ?1 AND NOT local AND subject = " +
           subject + ")";
  };
  static const auto of_project = builder_of("'project'");
  static const auto sql = "UPDATE cells SET warm_host = coalesce(" + builder_of(combination_subject) + ", " +
                          builder_of(toolkit_subject) + ", " + of_project + ") WHERE run_id = ?1 AND " + of_project +
                          " IS NOT NULL";
  connection.execute(sql, run_id);
}

std::string warm_host_of(Connection& connection, std::int64_t cell_id) {
  return connection
      .first([](const Rows& row) { return row.text("warm_host"); }, "SELECT warm_host FROM cells WHERE id = ?", cell_id)
      .value();
}

}  // namespace archgrid
