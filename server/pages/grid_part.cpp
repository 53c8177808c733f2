#include "server/pages/grid_part.hpp"

#include "core/base/json.hpp"
#include "core/display/card_grid.hpp"
#include "core/verdict/rehearsal_text.hpp"
#include "server/pages/parts.hpp"

namespace archgrid {
namespace {

constexpr std::size_t max_contributions_in_slot = 3;

Json grid_slot(const Cell* cell, const Board& board) {
  if (cell == nullptr) return look_part(no_result_look());
  auto slot = look_part(*cell);
  slot["cell_id"] = cell->id;
  slot["time"] = time_part(cell->finished_at_ms);
  slot["tested"] = tested_source_part(board, *cell);
  slot["cause"] = cause_part(cause_of(cell->outcome));
  const auto warnings = std::ssize(cell->outcome.warnings) +
                        std::ranges::count(cell->measure.breaches, RuleAction::warn, &Breach::action);
  if (warnings > 0) slot["warning_count"] = counted(warnings, "warning");
  if (const auto newer = board.newer.find(cell->id); newer != board.newer.end())
    slot["newer"] = {{"id", newer->second.id}, {"word", look_of(newer->second).word}};
  auto& contributions = slot["contributions"] = Json::array();
  for (const auto& other : board.contributed) {
    if (contributions.size() == max_contributions_in_slot) break;
    if (combination_of(other.values) != combination_of(cell->values)) continue;
    const auto look = look_of(other);
    contributions.push_back({{"id", other.id}, {"words", formatted("{} {}", look.symbol, look.detail)}});
  }
  return slot;
}

Json axis_choices(const Strings& axes, const std::string& chosen) {
  return parts_of(axes, [&](const std::string& axis) {
    return Json{{"name", axis}, {"title", axis_title(axis)}, {"is_chosen", axis == chosen}};
  });
}

}  // namespace

Json tested_source_part(const Board& board, const Cell& cell) {
  if (board.run_id != 0) return {};
  return {{"digest", board.run_of(cell).source.digest.substr(0, 7)}, {"is_behind", board.is_behind(cell)}};
}

Json grid_part(const Board& board, const Request& request) {
  if (board.cells.empty()) return {};
  const auto grid = arrange_cells(board.cells, board.keys, request.text("rows"), request.text("columns"));
  const auto shared = shared_values(grid.rows, &CardGrid::Row::values);
  auto axes = grid.row_axes;
  std::erase_if(axes, [&](const std::string& key) { return shared.contains(key); });

  const auto column_part = [](const CardGrid::Column& column) {
    return Json{{"title", column.title}, {"cards", column.cards}};
  };
  const auto row_part = [&](const CardGrid::Row& row) {
    return Json{{"values", parts_of(axes,
                                    [&](const std::string& key) {
                                      return row.values.contains(key) ? on_one_line(row.values.at(key)) : "–";
                                    })},
                {"slots", parts_of(row.cells, [&](const Cell* cell) { return grid_slot(cell, board); })}};
  };
  Json part{{"shared", join(value_phrases(shared, grid.row_axes), ", ")},
            {"axes", parts_of(axes, axis_title)},
            {"columns", parts_of(grid.columns, column_part)},
            {"caveat", grid.has_rehearsal ? rehearsal_caveat : ""},
            {"row_choices", axis_choices(grid.axes, grid.row_key)},
            {"column_choices", axis_choices(grid.axes, grid.column_key)},
            {"chosen_ref", request.text("ref")}};
  part["rows"] = parts_of(grid.rows, row_part);
  return part;
}

}  // namespace archgrid
