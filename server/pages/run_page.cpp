#include <span>

#include "core/base/json.hpp"
#include "core/display/cell_look.hpp"
#include "core/verdict/verdict.hpp"
#include "server/base/refusal.hpp"
#include "server/pages/pages.hpp"
#include "server/pages/parts.hpp"
#include "server/pages/render.hpp"
#include "server/store/runs.hpp"

namespace archgrid {
namespace {

/// For each reason. The grid has them all.
constexpr std::size_t listed_waiting_cells = 100;

Json waits_part(const Run& run) {
  std::map<std::string, std::vector<const Cell*>> by_reason;
  for (const auto& cell : run.cells) {
    if (cell.state() == CellState::queued) by_reason[cell.outcome.reason].push_back(&cell);
  }
  auto waits = Json::array();
  for (const auto& [reason, cells] : by_reason) {
    auto& wait = waits.emplace_back(Json{{"reason", reason}, {"count", counted(std::ssize(cells), "cell")}});
    if (cells.size() > listed_waiting_cells) wait["more"] = cells.size() - listed_waiting_cells;
    for (const Cell* cell : std::span(cells).first(std::min(cells.size(), listed_waiting_cells)))
      wait["cells"].push_back({{"id", cell->id}, {"label", describe(combination_of(cell->values), run.keys)}});
  }
  return waits;
}

/// Failures, then cells that were missed or have warnings.
Json attention_part(const Run& run, const Request& request) {
  std::vector<const Cell*> cells;
  for (const auto& cell : run.cells) {
    if (needs_attention(cell)) cells.push_back(&cell);
  }
  if (cells.empty()) return {};
  std::ranges::stable_partition(cells, [](const Cell* cell) { return has_failed(*cell) || fails_its_run(*cell); });
  const Page page{request.number("cell_offset"), 50};
  Json part{{"pager", pager_part(request, page, page.cut(cells), "cell_offset")}, {"cells", Json::array()}};
  for (const Cell* cell : cells) part["cells"].push_back(cell_part(*cell, run.keys));
  return part;
}

}  // namespace

Response run_page(Context& context, const Request& request) {
  return context.database.read([&](Connection& connection) {
    const auto id = request.id();
    auto run = found(find_whole_run(connection, id), "run", id);
    const auto base = base_of(connection, run);
    Json data{{"tabs", tabs_part(run.project)},
              {"run", run_part(run)},
              {"sentence", state_sentence(run.cells)},
              {"guilty_axes", run.guilty_axes},
              {"problems", run.problems},
              {"unchecked", run.unchecked},
              {"run_warnings", run.warnings},
              {"has_numbers", std::ranges::any_of(run.cells, [](const Cell& cell) { return cell.measure.count > 0; })},
              {"is_live", !run.verdict},
              {"cell_count", run.cells.size()},
              {"ended_count", std::ssize(run.cells) - std::ranges::count_if(run.cells, is_under_way, &Cell::state)},
              {"waits", waits_part(run)},
              {"attention", attention_part(run, request)},
              {"base", base.local         ? "earlier local runs"
                       : base.ref.empty() ? "earlier runs"
                                          : short_ref(base.ref)},
              {"comparison", changes_part(compare_with_base(connection, run, base), run.keys, request)},
              {"downloads", {{"folder", request.path}, {"query", ""}}}};
    data["grid"] = grid_part(board_of_run(std::move(run)), request);
    return render_page("run", formatted("Run {}", id), data);
  });
}

}  // namespace archgrid
