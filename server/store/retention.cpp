#include "server/store/retention.hpp"

#include "server/store/connection.hpp"
#include "server/store/logs.hpp"

namespace archgrid {
namespace {

/// Of a row of `cells` with its row of `runs`.
const std::string is_kept = R"((
    runs.ref GLOB 'refs/tags/*' OR EXISTS (SELECT 1 FROM latest_cells WHERE cell_id = cells.id)
    OR EXISTS (SELECT 1 FROM reports WHERE run_id = runs.id)
    OR EXISTS (SELECT 1 FROM told_failures WHERE cell_id = cells.id)
    OR EXISTS (SELECT 1 FROM bisections WHERE good_cell_id = cells.id AND NOT is_told)
    OR EXISTS (SELECT 1 FROM bisections WHERE cell_id = cells.id AND NOT is_told)
    OR cells.id = (SELECT max(id) FROM cells AS same WHERE combination_id = cells.combination_id
                   AND finished_at_ms IS NOT NULL AND state != 'cancelled'
                   AND NOT EXISTS (SELECT 1 FROM reports WHERE run_id = same.run_id)
                     AND NOT EXISTS (SELECT 1 FROM runs WHERE id = same.run_id AND bisection_id IS NOT NULL))))";

std::int64_t read_id(const Rows& row) { return row.integer("id"); }

}  // namespace

bool remove_some_old_logs(Connection& connection, std::int64_t before_ms) {
  static const auto sql = R"(
      SELECT attempts.id AS id FROM attempts JOIN cells ON cells.id = cell_id JOIN runs ON runs.id = run_id
      WHERE NOT is_log_removed AND attempts.finished_at_ms < ? AND runs.verdict IS NOT NULL
        AND )" + is_kept + " IS NOT TRUE LIMIT 20";
  const auto ids = connection.all(read_id, sql, before_ms);
  for (const auto id : ids) {
    connection.execute("UPDATE attempts SET is_log_removed = 1 WHERE id = ?", id);
    if (connection.execute("DELETE FROM log_chunks WHERE attempt_id = ?", id) > 0)
      append_log(connection, id, 0, "[archgrid] this log was removed because of its age\n");
  }
  return !ids.empty();
}

bool remove_some_old_runs(Connection& connection, std::int64_t before_ms) {
  static const auto sql = R"(
      DELETE FROM runs WHERE id IN (
        SELECT id FROM runs WHERE finished_at_ms < ?
        AND NOT EXISTS (SELECT 1 FROM cells WHERE run_id = runs.id AND )" +
                          is_kept + ") LIMIT 5)";
  if (connection.execute(sql, before_ms) > 0) return true;
  connection.execute("DELETE FROM matrices WHERE sha256 NOT IN (SELECT matrix_sha256 FROM runs)");
  return false;
}

}  // namespace archgrid
