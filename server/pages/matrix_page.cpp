#include "server/pages/matrix_page.hpp"

#include "core/base/json.hpp"
#include "core/base/url.hpp"
#include "server/pages/grid_part.hpp"
#include "server/pages/pages.hpp"
#include "server/pages/parts.hpp"
#include "server/pages/render.hpp"
#include "server/store/runs.hpp"
#include "server/views/matrix_view.hpp"
#include "server/views/stored_matrix.hpp"
#include "server/views/trouble_view.hpp"

namespace archgrid {
namespace {

Json ref_links(const Board& board) {
  auto links = Json::array();
  for (const auto& ref : board.refs) {
    if (ref == board.ref || ref.empty()) continue;
    links.push_back({{"name", short_ref(ref)},
                     {"is_tag", ref.starts_with("refs/tags/")},
                     {"url", with_query(formatted("/projects/{}", board.project.id), {{"ref", ref}})}});
  }
  return links;
}

Json contributed_part(Connection& connection, const Board& board) {
  NamesByRun names(connection);
  auto rows = Json::array();
  for (const auto& cell : board.contributed) {
    const auto run = find_run(connection, cell.run_id).value();
    rows.push_back(cell_part(cell, names.in_run(run.id)));
    rows.back().update({{"evidence", cell.outcome.evidence}, {"run", run_part(connection, run)}});
  }
  return rows;
}

/// Null without cells.
Json latest_source_part(Connection& connection, const Board& board) {
  if (board.cells.empty()) return {};
  const auto behind = std::ranges::count_if(board.cells, [&](const Cell& cell) { return board.is_behind(cell); });
  return {{"source", source_part(connection, board.project, board.source())},
          {"behind", behind == 0 ? "" : formatted("{} {}", counted(behind, "result"), behind == 1 ? "is" : "are")}};
}

}  // namespace

Response render_matrix(Connection& connection, const Project& project, const std::vector<Notice>& troubles,
                       const Request& request) {
  const auto ref = request.text("ref");
  const auto view = matrix_view(connection, project, ref);
  const auto& board = view.board;
  const bool has_only_contributed = board.cells.empty() && !board.contributed.empty();
  const auto runs = latest_runs(connection, project.id, 5);
  Json data{
      {"tabs", tabs_part(project, ref, "")},
      {"ref", short_ref(board.ref)},
      {"other_refs", ref_links(board)},
      {"local", board.local},
      {"sentence", has_only_contributed ? "There are only contributed results." : view.sentence},
      {"guilty_axes", board.guilty_axes},
      {"downloads", {{"folder", formatted("/projects/{}", project.id)}, {"query", with_query("", {{"ref", ref}})}}},
      {"is_live", std::ranges::any_of(runs, [](const Run& run) { return !run.verdict; })},
      {"latest", latest_source_part(connection, board)},
      {"runs", runs_part(connection, runs)}};
  data["contributed"] = contributed_part(connection, board);
  data["troubles"] = parts_of(troubles, trouble_part);
  data["grid"] = grid_part(board, request);
  return render_page("matrix", project.name, data);
}

Response matrix_page(Context& context, const Request& request) {
  return context.database.read([&](Connection& connection) {
    const auto project = require_project(connection, request.id());
    auto troubles = visible_troubles(connection, context.settings, request.caller);
    std::erase_if(troubles,
                  [&](const Notice& notice) { return notice.subject.host.empty() && !is_about(notice, project); });
    return render_matrix(connection, project, troubles, request);
  });
}

}  // namespace archgrid
