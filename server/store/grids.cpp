#include "server/store/grids.hpp"

#include "server/store/connection.hpp"

namespace archgrid {

void enter_in_grid(Connection& connection, const Cell& ended_cell) {
  if (ended_cell.state() == CellState::cancelled) return;
  for (const bool only_real : {false, true}) {
    if (only_real && !ran_tests(ended_cell.state()) && !is_failure(ended_cell.state())) return;
    // Neither a slow run nor the rerun of an old one may replace a newer result.
    connection.execute(R"(
        INSERT INTO latest_cells (project_id, local, ref, combination_id, only_real, place, cell_id)
        SELECT project_id, local, iif(local, '', ref), combination_id, ?2, runs.place, cells.id
        FROM cells JOIN runs ON runs.id = run_id
        WHERE cells.id = ?1 AND (local OR purpose = 'branch')
        ON CONFLICT DO UPDATE SET place = excluded.place, cell_id = excluded.cell_id
        WHERE (excluded.place, excluded.cell_id) > (place, cell_id))",
                       ended_cell.id, only_real);
  }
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
