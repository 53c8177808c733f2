#include "server/store/run_places.hpp"

#include "core/base/json_fwd.hpp"
#include "server/store/cells.hpp"
#include "server/store/connection.hpp"
#include "server/store/grids.hpp"

namespace archgrid {

void place_new_run(Connection& connection, std::int64_t run_id, std::optional<std::int64_t> rerun_of) {
  connection.execute(R"(
      UPDATE runs AS own SET place = coalesce(
        (SELECT place FROM runs WHERE id = ?2),
        iif(workflow_run > 0, (
          SELECT min(place) - 1 FROM runs INDEXED BY runs_by_workflow_run
          WHERE project_id = own.project_id AND ref = own.ref AND workflow_run > own.workflow_run AND workflow_run > 0
            AND source ->> 'digest' != own.source ->> 'digest'), NULL),
        id)
      WHERE id = ?1)",
                     run_id, rerun_of);
}

Strings commits_that_run_replaces(Connection& connection, std::int64_t run_id) {
  // A run's cells have consecutive ids, so `in_grid` steps from one run to the next without reading every cell.
  return connection.all([](const Rows& row) { return row.text("digest"); }, R"(
      WITH RECURSIVE own AS (SELECT * FROM runs WHERE id = ? AND purpose = 'branch' AND NOT local),
      in_grid (run_id) AS (
        SELECT 0
        UNION ALL
        SELECT (SELECT run_id FROM cells WHERE id = (
          SELECT min(cell_id) FROM latest_cells INDEXED BY latest_cells_by_grid
          WHERE project_id = own.project_id AND local = 0 AND ref = own.ref
            AND cell_id > ifnull((SELECT max(id) FROM cells WHERE run_id = in_grid.run_id), 0)))
        FROM in_grid, own WHERE in_grid.run_id IS NOT NULL),
      shown AS (
        SELECT run_id FROM in_grid
        UNION SELECT runs.id FROM own CROSS JOIN runs INDEXED BY runs_under_way USING (project_id, local, ref, purpose)
        WHERE runs.verdict IS NULL)
      SELECT runs.source ->> 'digest' AS digest FROM own, shown CROSS JOIN runs ON runs.id = run_id
      WHERE (runs.place, runs.id) < (own.place, own.id)
        AND digest != own.source ->> 'digest'
      GROUP BY digest ORDER BY max(runs.id) DESC LIMIT 100)",
                        run_id);
}

void place_before_commits(Connection& connection, std::int64_t run_id, const Strings& commits) {
  const auto place = connection.integer(R"(
      SELECT min(runs.place) - 1 FROM runs AS own JOIN runs USING (project_id, local, ref, purpose)
      WHERE own.id = ? AND runs.id != own.id AND runs.place <= own.place
        AND runs.source ->> 'digest' IN (SELECT value FROM json_each(?)))",
                                        run_id, encode(commits));
  if (!place) return;
  connection.execute("UPDATE runs SET place = ? WHERE id = ?", place, run_id);
  const auto rivals = connection.all([](const Rows& row) { return row.integer("id"); }, R"(
      SELECT cells.id AS id FROM cells JOIN runs ON runs.id = run_id
      WHERE cells.finished_at_ms IS NOT NULL AND (combination_id, ref) IN (
        SELECT combination_id, ref FROM latest_cells WHERE cell_id IN (SELECT id FROM cells WHERE run_id = ?)))",
                                     run_id);
  connection.execute("DELETE FROM latest_cells WHERE cell_id IN (SELECT id FROM cells WHERE run_id = ?)", run_id);
  for (const auto id : rivals) enter_in_grid(connection, find_cell(connection, id).value());
}

}  // namespace archgrid
