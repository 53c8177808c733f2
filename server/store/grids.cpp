#include "server/store/grids.hpp"

#include "core/base/json.hpp"
#include "server/store/cells.hpp"
#include "server/store/connection.hpp"

namespace archgrid {

void enter_in_grid(Connection& connection, const Cell& ended_cell) {
  if (ended_cell.state == CellState::cancelled) return;
  for (const bool only_real : {false, true}) {
    if (only_real && !ran_tests(ended_cell.state) && !is_failure(ended_cell.state)) return;
    // Neither a slow run nor the rerun of an old one may replace a newer result.
    connection.execute(R"(
        INSERT INTO latest_cells (project_id, local, ref, combination_id, only_real, first_run_id, cell_id)
        SELECT project_id, local, iif(local, '', ref), combination_id, ?2, coalesce(rerun_of, run_id), cells.id
        FROM cells JOIN runs ON runs.id = run_id
        WHERE cells.id = ?1 AND (local OR updates_branch)
        ON CONFLICT DO UPDATE SET first_run_id = excluded.first_run_id, cell_id = excluded.cell_id
        WHERE (excluded.first_run_id, excluded.cell_id) > (first_run_id, cell_id))",
                       ended_cell.id, only_real);
  }
}

Strings commits_that_run_replaces(Connection& connection, std::int64_t run_id) {
  return connection.all([](const Rows& row) { return row.text("digest"); }, R"(
      WITH own AS (SELECT * FROM runs WHERE id = ? AND updates_branch AND NOT local),
      shown AS (
        SELECT DISTINCT run_id FROM own CROSS JOIN latest_cells USING (project_id, local, ref) CROSS JOIN cells ON cells.id = cell_id
        UNION SELECT runs.id FROM own CROSS JOIN runs INDEXED BY runs_under_way USING (project_id, local, ref, updates_branch)
        WHERE runs.verdict IS NULL)
      SELECT runs.source ->> 'digest' AS digest FROM own, shown CROSS JOIN runs ON runs.id = run_id
      WHERE (coalesce(runs.rerun_of, runs.id), runs.id) < (coalesce(own.rerun_of, own.id), own.id)
        AND digest != own.source ->> 'digest'
      GROUP BY digest ORDER BY max(runs.id) DESC LIMIT 100)",
                        run_id);
}

void place_before_commits(Connection& connection, std::int64_t run_id, const Strings& commits) {
  const auto place = connection.integer(R"(
      SELECT min(coalesce(runs.rerun_of, runs.id)) - 1 FROM runs AS own JOIN runs USING (project_id, local, ref, updates_branch)
      WHERE own.id = ? AND runs.id != own.id AND coalesce(runs.rerun_of, runs.id) <= coalesce(own.rerun_of, own.id)
        AND runs.source ->> 'digest' IN (SELECT value FROM json_each(?)))",
                                        run_id, dump_json(commits));
  if (!place) return;
  connection.execute("UPDATE runs SET rerun_of = ? WHERE id = ?", place, run_id);
  const auto rivals = connection.all([](const Rows& row) { return row.integer("id"); }, R"(
      SELECT cells.id AS id FROM cells JOIN runs ON runs.id = run_id
      WHERE cells.finished_at_ms IS NOT NULL AND (combination_id, ref) IN (
        SELECT combination_id, ref FROM latest_cells WHERE cell_id IN (SELECT id FROM cells WHERE run_id = ?)))",
                                     run_id);
  connection.execute("DELETE FROM latest_cells WHERE cell_id IN (SELECT id FROM cells WHERE run_id = ?)", run_id);
  for (const auto id : rivals) enter_in_grid(connection, find_cell(connection, id).value());
}

std::vector<GridName> list_grids(Connection& connection, std::int64_t project_id) {
  auto names = connection.all([](const Rows& row) { return GridName{row.flag("local"), row.text("ref")}; }, R"(
      SELECT local, ref FROM latest_cells WHERE project_id = ? GROUP BY local, ref
      ORDER BY local, ref NOT IN ('refs/heads/main', 'refs/heads/master'), ref NOT GLOB 'refs/heads/*', max(cell_id) DESC)",
                              project_id);
  if (names.size() > 1 && names.back().local) names.pop_back();
  return names;
}

std::vector<GridEntry> load_grid(Connection& connection, std::int64_t project_id, const GridName& name) {
  const auto read_entry = [](const Rows& row) {
    return GridEntry{row.integer("latest_cell_id"), row.optional_integer("real_cell_id")};
  };
  return connection.all(read_entry, R"(
      SELECT max(cell_id) FILTER (WHERE NOT only_real) AS latest_cell_id,
             max(cell_id) FILTER (WHERE only_real) AS real_cell_id
      FROM latest_cells WHERE project_id = ? AND local = ? AND ref = ?
      GROUP BY combination_id ORDER BY combination_id)",
                        project_id, name.local, name.ref);
}

}  // namespace archgrid
