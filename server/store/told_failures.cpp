#include "server/store/told_failures.hpp"

#include "core/base/json_fwd.hpp"
#include "server/store/connection.hpp"

namespace archgrid {

std::vector<UnreviewedRun> unreviewed_runs(Connection& connection) {
  const auto read_unreviewed = [](const Rows& row) {
    return UnreviewedRun{row.integer("id"), row.text("rule_key"), row.flag("is_routine"), !row.is_null("verdict"),
                         row.integer("created_at_ms")};
  };
  return connection.all(read_unreviewed,
                        R"(
      SELECT * FROM runs INDEXED BY runs_due_for_review
      WHERE awaits_review AND (verdict IS NOT NULL OR is_routine) ORDER BY id)");
}

void note_reviewed(Connection& connection, std::int64_t run_id) {
  connection.execute("UPDATE runs SET awaits_review = 0 WHERE id = ?", run_id);
}

bool is_outdated(Connection& connection, std::int64_t cell_id) {
  return connection
      .integer(R"(
      SELECT 1 FROM cells AS own JOIN runs AS own_run ON own_run.id = own.run_id
      CROSS JOIN cells ON cells.combination_id = own.combination_id AND cells.place >= own.place
      CROSS JOIN runs ON runs.id = cells.run_id
      WHERE own.id = ? AND (cells.place, cells.id) > (own.place, own.id) AND runs.ref = own_run.ref
        AND runs.purpose = 'branch' AND NOT runs.local AND NOT runs.awaits_review
        AND cells.state IN ('passed', 'built', 'failed', 'build-failed', 'wrong-binary'))",
               cell_id)
      .has_value();
}

bool is_newest_of_branch(Connection& connection, std::int64_t run_id) {
  return !connection.integer(R"(
      SELECT 1 FROM runs AS own JOIN runs USING (project_id, ref, purpose, local)
      WHERE own.id = ? AND runs.place > own.place AND NOT runs.awaits_review)",
                             run_id);
}

std::map<Values, ToldFailure> told_failures(Connection& connection, std::int64_t project_id, const std::string& ref) {
  std::map<Values, ToldFailure> failures;
  auto rows = connection.query(
      "SELECT * FROM told_failures CROSS JOIN combinations ON id = combination_id WHERE project_id = ? AND ref = ?",
      project_id, ref);
  while (rows.next())
    failures[decode<Values>(rows.text("values"))] = {rows.integer("cell_id"), rows.integer("notice_id")};
  return failures;
}

void save_told_failure(Connection& connection, const ToldFailure& failure) {
  connection.execute(R"(
      INSERT OR REPLACE INTO told_failures
      SELECT combination_id, ref, cells.id, ? FROM cells JOIN runs ON runs.id = run_id WHERE cells.id = ?)",
                     failure.notice_id, failure.cell_id);
}

void forget_told_failure(Connection& connection, std::int64_t cell_id) {
  connection.execute("DELETE FROM told_failures WHERE cell_id = ?", cell_id);
}

bool has_told_failures(Connection& connection, std::int64_t notice_id) {
  return connection.integer("SELECT 1 FROM told_failures WHERE notice_id = ?", notice_id).has_value();
}

}  // namespace archgrid
