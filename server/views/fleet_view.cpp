#include "server/views/fleet_view.hpp"

#include "core/base/json.hpp"
#include "core/placement/placement.hpp"
#include "server/store/attempts.hpp"
#include "server/store/cells.hpp"
#include "server/store/projects.hpp"
#include "server/store/runs.hpp"
#include "server/views/board.hpp"

namespace archgrid {

namespace {

/// Empty if a host can do all that the cell asks.
std::string why_uncovered(const Cell& cell, const Source& source, const std::vector<Host>& hosts) {
  const auto& demand = cell.demand;
  const auto placement = place({demand, Code{source}, cell.carried_build}, hosts);
  if (placement.kind != Placement::Kind::ready) return describe(placement);
  const bool only_builds =
      demand.tests_on_card() && placement.job == JobKind::whole && !placement.takers.begin()->second;
  if (!only_builds) return {};
  return formatted("no host has {} card, so they are only built",
                   demand.gpus.capability ? "an " + demand.gpus.name() : "a suitable");
}

std::vector<FleetGap> list_uncovered(Connection& connection, const Caller& caller, const std::vector<Host>& hosts) {
  std::vector<FleetGap> groups;
  for (const auto& project : readable_projects(connection, caller)) {
    const auto board = board_of_ref(connection, project, "");
    if (board.cells.empty()) continue;
    const auto source = find_run(connection, std::ranges::max(board.cells, {}, &Cell::run_id).run_id).value().source;
    std::map<std::string, std::vector<Values>> by_reason;
    for (const auto& cell : board.cells) {
      const auto reason = cell.state() == CellState::unsupported ? "" : why_uncovered(cell, source, hosts);
      if (!reason.empty()) by_reason[reason].push_back(combination_of(cell.values));
    }
    for (const auto& [reason, combinations] : by_reason)
      groups.push_back({project, reason, combinations, board.latest_run_id});
  }
  return groups;
}

}  // namespace

ARCHGRID_OUTPUT_JSON(FleetWork, host, run_id, cell_id, values, phase, started_at_ms)
ARCHGRID_OUTPUT_JSON(FleetWait, run_id, first_cell_id, values, cell_count, reason)
ARCHGRID_OUTPUT_JSON(FleetGap, project, reason, combinations)
ARCHGRID_OUTPUT_JSON(FleetView, work, queue, uncovered, next_offset)

FleetView fleet_view(Connection& connection, const Caller& caller, const std::vector<Host>& hosts, bool local,
                     const Page& page) {
  auto attempts = running_attempts(connection, local);
  auto groups = queued_groups(connection, local);
  const auto is_hidden = [&](std::int64_t cell_id) {
    return !caller.may_read(find_project_of(connection, Subject::cell, cell_id).value());
  };
  std::erase_if(attempts,
                [&](const LeasedAttempt& attempt) { return attempt.has_lapsed || is_hidden(attempt.cell_id); });
  std::erase_if(groups, [&](const QueuedGroup& group) { return is_hidden(group.first_cell_id); });
  FleetView view{.uncovered = list_uncovered(connection, caller, hosts)};
  view.next_offset = std::max({page.cut(attempts), page.cut(groups), page.cut(view.uncovered)});
  for (const auto& attempt : attempts) {
    const auto cell = find_cell(connection, attempt.cell_id).value();
    view.work.push_back(
        {attempt.host, cell.run_id, cell.id, combination_of(cell.values), attempt.phase, attempt.started_at_ms});
  }
  for (const auto& group : groups) {
    const auto first = find_cell(connection, group.first_cell_id).value();
    view.queue.push_back({group.run_id, first.id, combination_of(first.values), count_cells_of_group(connection, group),
                          first.outcome.reason});
  }
  return view;
}

}  // namespace archgrid
