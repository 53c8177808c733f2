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
  const auto placement = place(cell.demand, {source}, hosts);
  if (placement.kind != Placement::Kind::ready) return placement.reason;
  const bool only_builds =
      cell.demand.tests_on_card() && placement.job == Job::whole && placement.takers.begin()->second.empty();
  if (!only_builds) return {};
  return formatted("no host has {} card, so they are only built",
                   cell.demand.gpu == "any" ? "a suitable" : "an " + cell.demand.gpu);
}

std::vector<Json> list_uncovered(Connection& connection, const Caller& caller, const std::vector<Host>& hosts) {
  std::vector<Json> groups;
  for (const auto& project : readable_projects(connection, caller)) {
    const auto board = board_of_ref(connection, project, "");
    if (board.cells.empty()) continue;
    const auto source = find_run(connection, std::ranges::max(board.cells, {}, &Cell::run_id).run_id).value().source;
    std::map<std::string, std::vector<Values>> by_reason;
    for (const auto& cell : board.cells) {
      const auto reason = cell.state == CellState::unsupported ? "" : why_uncovered(cell, source, hosts);
      if (!reason.empty()) by_reason[reason].push_back(combination_of(cell.values));
    }
    for (const auto& [reason, combinations] : by_reason)
      groups.push_back({{"project", project}, {"reason", reason}, {"combinations", combinations}});
  }
  return groups;
}

}  // namespace

Json fleet_view(Connection& connection, const Caller& caller, const std::vector<Host>& hosts, bool local,
                const Page& page) {
  auto attempts = running_attempts(connection, local);
  auto groups = queued_groups(connection, local);
  const auto is_hidden = [&](std::int64_t cell_id) {
    return !caller.may_read(find_project_of(connection, Subject::cell, cell_id).value());
  };
  std::erase_if(attempts,
                [&](const LeasedAttempt& attempt) { return attempt.has_lapsed || is_hidden(attempt.cell_id); });
  std::erase_if(groups, [&](const QueuedGroup& group) { return is_hidden(group.first_cell_id); });
  auto uncovered = list_uncovered(connection, caller, hosts);
  const auto next_offset = std::max({page.cut(attempts), page.cut(groups), page.cut(uncovered)});
  Json view{{"work", Json::array()}, {"queue", Json::array()}, {"uncovered", uncovered}, {"next_offset", next_offset}};
  for (const auto& attempt : attempts) {
    const auto cell = find_cell(connection, attempt.cell_id).value();
    view["work"].push_back({{"host", attempt.host},
                            {"run_id", cell.run_id},
                            {"cell_id", cell.id},
                            {"values", combination_of(cell.values)},
                            {"phase", attempt.phase},
                            {"started_at_ms", attempt.started_at_ms}});
  }
  for (const auto& group : groups) {
    const auto first = find_cell(connection, group.first_cell_id).value();
    view["queue"].push_back({{"run_id", group.run_id},
                             {"first_cell_id", first.id},
                             {"values", combination_of(first.values)},
                             {"cell_count", group.cell_count},
                             {"reason", first.reason}});
  }
  return view;
}

}  // namespace archgrid
