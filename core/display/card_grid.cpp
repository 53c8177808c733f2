#include "core/display/card_grid.hpp"

#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "core/cuda/knowledge.hpp"
#include "core/display/cell_names.hpp"
#include "core/display/grid.hpp"

namespace archgrid {

namespace {

/// An sm_75 build that ran on an H100 must not stand under the name of a T4.
std::string card_of(const Cell& cell) {
  if (cell.demand.gpus.is_none()) return "no GPU";
  if (!cell.outcome.evidence.cards.empty()) return name_of(cell.outcome.evidence.cards[0].capability);
  return cell.demand.arch.is_native() && cell.outcome.evidence.arch ? cell.outcome.evidence.arch->name()
                                                                    : cell.demand.gpus.name();
}

/// `arch` and `gpu` usually say the same, and then only one is shown.
Values shown_values(const Cell& cell, bool shows_arch) {
  auto values = cell.values;
  if (value_of(values, "toolkit").empty()) values.erase("toolkit");
  const auto card = card_of(cell);
  const auto arch = value_of(values, "arch");
  // The column names only the capability.
  if (!cell.demand.gpus.model.empty()) {
    values["gpu model"] = cell.demand.gpus.model;
    values.erase("gpu");
  }
  if (shows_arch) return values;
  values["gpu"] = card;
  if (arch == card || arch == "native") values.erase("arch");
  return values;
}

Strings axes_of(const std::vector<Cell>& cells, const Strings& keys) {
  Strings axes{"gpu"};
  const auto add = [&](const std::string& key) {
    if (key != "needs" && !contains(axes, key)) axes.push_back(key);
  };
  for (const auto& key : keys) add(key);
  for (const auto& cell : cells) {
    for (const auto& entry : cell.values) add(entry.first);
  }
  return axes;
}

std::string default_row_key(const CardGrid& grid) {
  if (grid.column_key != "toolkit" && contains(grid.axes, "toolkit")) return "toolkit";
  const auto other = std::ranges::find_if(grid.axes, [&](const std::string& key) {
    return key != grid.column_key && key != "arch" && (key != "gpu" || grid.column_key != "arch");
  });
  return other == grid.axes.end() ? "" : *other;
}

}  // namespace

CardGrid arrange_cells(const std::vector<Cell>& cells, const Strings& keys, const std::string& row_key,
                       const std::string& column_key) {
  CardGrid grid{axes_of(cells, keys), column_key.empty() ? "gpu" : column_key};
  grid.row_key = row_key.empty() || row_key == grid.column_key ? default_row_key(grid) : row_key;
  for (const auto& key : {row_key, column_key}) {
    if (!key.empty() && !contains(grid.axes, key))
      throw InputError(formatted("the matrix has no axis '{}'; {}", shortened(key, 80), suggest_word(key, grid.axes)));
  }
  grid.has_rehearsal = std::ranges::any_of(cells, was_rehearsed_on_card);
  const bool shows_arch = grid.column_key == "arch" || grid.row_key == "arch";
  std::vector<Values> values;
  values.reserve(cells.size());
  for (const auto& cell : cells) {
    auto& shown = values.emplace_back(shown_values(cell, shows_arch));
    if (grid.column_key == "gpu" || grid.row_key == "gpu") shown["gpu"] = card_of(cell);
    shown.try_emplace(grid.column_key, "(unset)");
  }
  auto laid_out = lay_out_grid(values, keys, grid.column_key);
  for (const auto& name : laid_out.columns) {
    const auto arch = name.starts_with("sm_") ? parse_arch(name) : std::nullopt;
    const bool is_card = grid.column_key == "gpu";
    grid.columns.push_back({is_card ? name : formatted("{}={}", grid.column_key, on_one_line(name)),
                            is_card ? name : value_phrase(grid.column_key, name),
                            is_card && arch ? card_names(*arch) : ""});
  }

  std::map<std::string, std::size_t> group_order;
  std::set<std::string> row_keys;
  for (auto& row : laid_out.rows) {
    auto& shown = grid.rows.emplace_back(CardGrid::Row{std::move(row.values)});
    for (const auto& index : row.cells) shown.cells.push_back(index ? &cells[*index] : nullptr);
    for (const auto& entry : shown.values) row_keys.insert(entry.first);
    group_order.try_emplace(value_of(shown.values, grid.row_key), group_order.size());
  }
  std::ranges::stable_sort(
      grid.rows, {}, [&](const CardGrid::Row& row) { return group_order.at(value_of(row.values, grid.row_key)); });
  if (row_keys.erase(grid.row_key) > 0) grid.row_axes.push_back(grid.row_key);
  for (const auto& key : keys) {
    if (row_keys.erase(key) > 0) grid.row_axes.push_back(key);
  }
  grid.row_axes.insert(grid.row_axes.end(), row_keys.begin(), row_keys.end());
  return grid;
}

CellLook CardGrid::look_at(const Cell* cell) const {
  if (cell == nullptr) return no_result_look();
  auto look = look_of(*cell);
  if (behind.contains(cell->id)) look.word += ", at an older commit";
  return look;
}

}  // namespace archgrid
