#include <span>

#include "core/base/json.hpp"
#include "core/display/cell_look.hpp"
#include "core/verdict/verdict.hpp"
#include "server/base/refusal.hpp"
#include "server/pages/grid_part.hpp"
#include "server/pages/pages.hpp"
#include "server/pages/parts.hpp"
#include "server/pages/render.hpp"
#include "server/store/runs.hpp"
#include "server/views/run_times.hpp"
#include "server/views/stored_matrix.hpp"

namespace archgrid {
namespace {

/// For each reason. The grid has them all.
constexpr std::size_t listed_waiting_cells = 100;

Json waits_part(const Run& run, const CellNames& names) {
  std::map<std::string, std::vector<const Cell*>> by_reason;
  for (const auto& cell : run.cells) {
    if (cell.state() == CellState::queued) by_reason[cell.outcome.reason].push_back(&cell);
  }
  auto waits = Json::array();
  for (const auto& [reason, cells] : by_reason) {
    auto& wait = waits.emplace_back(Json{{"reason", reason}, {"count", counted(std::ssize(cells), "cell")}});
    if (cells.size() > listed_waiting_cells) wait["more"] = cells.size() - listed_waiting_cells;
    for (const Cell* cell : std::span(cells).first(std::min(cells.size(), listed_waiting_cells)))
      wait["cells"].push_back({{"id", cell->id}, {"label", names.of(*cell)}});
  }
  return waits;
}

/// Failures, then cells that were missed or have warnings.
Json attention_part(const Run& run, const CellNames& names, const Request& request) {
  std::vector<const Cell*> cells;
  for (const auto& cell : run.cells) {
    if (needs_attention(cell)) cells.push_back(&cell);
  }
  if (cells.empty()) return {};
  std::ranges::stable_partition(cells, [](const Cell* cell) { return has_failed(*cell) || fails_its_run(*cell); });
  const Page page{request.number("cell_offset"), 50};
  Json part{{"pager", pager_part(request, page, page.cut(cells), "cell_offset")}, {"cells", Json::array()}};
  for (const Cell* cell : cells) part["cells"].push_back(cell_part(*cell, names));
  return part;
}

/// In percent of the run's length. Spans that no screen could show apart become one.
Json bars_part(const BusyTime& busy, std::int64_t length_ms) {
  constexpr std::int64_t finest_parts = 500;
  std::vector<TimeSpan> spans;
  for (const auto& span : busy.spans) {
    if (spans.empty() || (span.start_ms - spans.back().end_ms) * finest_parts > length_ms) spans.push_back(span);
    spans.back().end_ms = span.end_ms;
  }
  const auto percent = [&](std::int64_t part_ms) {
    return formatted("{:.2f}", 100 * static_cast<double>(part_ms) / static_cast<double>(length_ms));
  };
  return parts_of(spans, [&](const TimeSpan& span) {
    return Json{{"x", percent(span.start_ms)}, {"width", percent(span.end_ms - span.start_ms)}};
  });
}

/// Null if no host has worked for the run.
Json times_part(const RunTimes& times) {
  if (times.hosts.empty()) return {};
  const auto length_ms =
      std::max<std::int64_t>(1, std::ranges::max_element(times.hosts, {}, &HostTime::end_ms)->end_ms);
  const auto busy_part = [&](const BusyTime& busy) {
    return Json{{"total", busy.spans.empty() ? "–" : describe_duration(busy.total_ms)},
                {"bars", bars_part(busy, length_ms)}};
  };
  const auto host_part = [&](const HostTime& time) {
    return Json{{"host", time.host},
                {"queue", busy_part(BusyTime{time.queue_ms, {TimeSpan{0, time.end_ms}}})},
                {"build", busy_part(time.build)},
                {"card", busy_part(time.card)},
                {"tests_without_card", busy_part(time.tests_without_card)}};
  };
  const auto tests_without_card = [](const HostTime& time) { return !time.tests_without_card.spans.empty(); };
  return {{"length", describe_duration(length_ms)},
          {"hosts", parts_of(times.hosts, host_part)},
          {"shows_tests_without_card", std::ranges::any_of(times.hosts, tests_without_card)}};
}

}  // namespace

Response run_page(Context& context, const Request& request) {
  return context.database.read([&](Connection& connection) {
    const auto id = request.id();
    auto run = found(find_whole_run(connection, id), "run", id);
    const auto base = base_of(connection, run);
    const auto names = cell_names(connection, id);
    Json data{{"tabs", tabs_part(run.project)},
              {"run", run_part(connection, run)},
              {"sentence", state_sentence(run.cells)},
              {"guilty_axes", run.guilty_axes},
              {"problems", run.problems},
              {"unchecked", run.unchecked},
              {"run_warnings", run.warnings},
              {"has_numbers", std::ranges::any_of(run.cells, [](const Cell& cell) { return cell.measure.count > 0; })},
              {"is_live", !run.verdict},
              {"cell_count", run.cells.size()},
              {"ended_count", std::ssize(run.cells) - std::ranges::count_if(run.cells, is_under_way, &Cell::state)},
              {"waits", waits_part(run, names)},
              {"attention", attention_part(run, names, request)},
              {"base", base.local         ? "earlier local runs"
                       : base.ref.empty() ? "earlier runs"
                                          : short_ref(base.ref)},
              {"comparison", changes_part(compare_with_base(connection, run, base), names, request)},
              {"downloads", {{"folder", request.path}, {"query", ""}}}};
    if (run.verdict) data["times"] = times_part(run_times(connection, id));
    data["grid"] = grid_part(board_of_run(std::move(run)), request);
    return render_page("run", formatted("Run {}", id), data);
  });
}

}  // namespace archgrid
