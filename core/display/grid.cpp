#include "core/display/grid.hpp"

namespace archgrid {

Grid lay_out_grid(const std::vector<Values>& cells, const Strings& keys, std::string column_key) {
  if (column_key.empty()) column_key = contains(keys, "arch") ? "arch" : "gpu";
  const auto column_of = [&](const Values& cell) { return cell.contains(column_key) ? cell.at(column_key) : "result"; };
  Grid grid;
  for (const auto& cell : cells) {
    if (!contains(grid.columns, column_of(cell))) grid.columns.push_back(column_of(cell));
  }
  std::map<Values, std::size_t> row_of;
  for (std::size_t index = 0; index < cells.size(); ++index) {
    const auto column = std::ranges::find(grid.columns, column_of(cells[index])) - grid.columns.begin();
    auto rest = combination_of(cells[index]);
    rest.erase(column_key);
    // `include` can add one combination twice; the second gets a row of its own.
    if (!row_of.contains(rest) || grid.rows[row_of[rest]].cells[column]) {
      row_of[rest] = grid.rows.size();
      grid.rows.push_back({rest, describe(rest, keys), std::vector<std::optional<std::size_t>>(grid.columns.size())});
    }
    grid.rows[row_of[rest]].cells[column] = index;
  }
  return grid;
}

}  // namespace archgrid
