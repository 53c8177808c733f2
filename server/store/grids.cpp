#include "server/store/grids.hpp"

#include <algorithm>
#include <map>

#include "core/verdict/change.hpp"
#include "server/store/connection.hpp"

namespace archgrid {

namespace {

struct GridRow {
  std::int64_t combination_id = 0;
  std::string cpu;
  bool only_real = false;
  std::int64_t cell_id = 0;
  CellState state = CellState::queued;
};

/// A kind of CPU counts until its last host is retired, as a card does.
bool is_cpu_in_fleet(Connection& connection, const std::string& cpu) {
  return connection.integer("SELECT 1 FROM hosts WHERE coalesce(inventory ->> '$.platform.cpu', 'x86_64') = ?", cpu)
      .has_value();
}

/// From the rows of one combination, newest first.
GridEntry entry_of(Connection& connection, const std::vector<GridRow>& rows) {
  GridEntry entry{std::ranges::find(rows, false, &GridRow::only_real)->cell_id};
  if (const auto real = std::ranges::find(rows, true, &GridRow::only_real); real != rows.end())
    entry.real_cell_id = real->cell_id;
  for (const auto& row : rows) {
    if (!row.only_real || !is_failure(row.state) || row.cpu == rows.front().cpu) continue;
    const auto& latest = *std::ranges::find(rows, row.cpu, &GridRow::cpu);
    if (!came_through(latest.state, row.state) && is_cpu_in_fleet(connection, row.cpu))
      entry.failure_on_other_cpu = row.cell_id;
  }
  return entry;
}

}  // namespace

void enter_in_grid(Connection& connection, const Cell& ended_cell) {
  if (ended_cell.state() == CellState::cancelled) return;
  for (const bool only_real : {false, true}) {
    if (only_real && !ran_tests(ended_cell.state()) && !is_failure(ended_cell.state())) return;
    // Neither a slow run nor the rerun of an old one may replace a newer result.
    connection.execute(R"(
        INSERT INTO latest_cells (project_id, local, ref, combination_id, cpu, only_real, place, cell_id)
        SELECT project_id, local, iif(local, '', ref), combination_id, cpu, ?2, runs.place, cells.id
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
  const auto read_row = [](const Rows& row) {
    return GridRow{row.integer("combination_id"), row.text("cpu"), row.flag("only_real"), row.integer("cell_id"),
                   from_name<CellState>(row.text("state"))};
  };
  auto rows = connection.all(read_row, R"(
      SELECT latest.combination_id AS combination_id, latest.cpu AS cpu, only_real, cell_id, state
      FROM latest_cells AS latest JOIN cells ON cells.id = cell_id WHERE project_id = ? AND local = ? AND ref = ?
      ORDER BY latest.place DESC, cell_id DESC)",
                             project_id, name.local, name.ref);
  std::map<std::int64_t, std::vector<GridRow>> by_combination;
  for (auto& row : rows) by_combination[row.combination_id].push_back(std::move(row));
  std::vector<GridEntry> entries;
  entries.reserve(by_combination.size());
  for (const auto& combination : by_combination) entries.push_back(entry_of(connection, combination.second));
  return entries;
}

GridRun load_grid_run(Connection& connection, std::int64_t run_id) {
  const auto read_run = [&](const Rows& row) {
    return GridRun{run_id, row.integer("place"), decode<Source>(row.text("source")), row.text("matrix_sha256"),
                   decode<Selection>(row.text("selection")).arch};
  };
  return connection.first(read_run, "SELECT place, source, matrix_sha256, selection FROM runs WHERE id = ?", run_id)
      .value();
}

std::string short_ref(const std::string& ref) {
  for (const std::string_view prefix : {"refs/heads/", "refs/tags/"}) {
    if (ref.starts_with(prefix)) return ref.substr(prefix.size());
  }
  return ref;
}

}  // namespace archgrid
