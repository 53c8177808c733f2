#include "core/base/json.hpp"
#include "core/base/url.hpp"
#include "core/display/cell_look.hpp"
#include "server/base/refusal.hpp"
#include "server/pages/pages.hpp"
#include "server/pages/parts.hpp"
#include "server/pages/render.hpp"
#include "server/store/projects.hpp"
#include "server/store/runs.hpp"
#include "server/views/matrix_view.hpp"
#include "server/views/trouble_view.hpp"

namespace archgrid {
namespace {

constexpr std::int64_t projects_per_page = 25;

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
  auto rows = Json::array();
  for (const auto& cell : board.contributed) {
    const auto run = find_run(connection, cell.run_id).value();
    rows.push_back(cell_part(cell, run.keys));
    rows.back().update({{"evidence", cell.outcome.evidence}, {"run", run_part(run)}});
  }
  return rows;
}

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
      {"runs", parts_of(runs, run_part)}};
  data["contributed"] = contributed_part(connection, board);
  data["troubles"] = parts_of(troubles, trouble_part);
  data["grid"] = grid_part(board, request);
  return render_page("matrix", project.name, data);
}

}  // namespace

Response matrix_page(Context& context, const Request& request) {
  return context.database.read([&](Connection& connection) {
    const auto project = require_project(connection, request.id());
    auto troubles = visible_troubles(connection, context.settings, request.caller);
    std::erase_if(troubles,
                  [&](const Notice& notice) { return notice.subject.host.empty() && !is_about(notice, project); });
    return render_matrix(connection, project, troubles, request);
  });
}

Response home_page(Context& context, const Request& request) {
  return context.database.read([&](Connection& connection) {
    auto projects = readable_projects(connection, request.caller);
    if (const auto id = request.number("project")) {
      std::erase_if(projects, [&](const Project& project) { return project.id != id; });
      if (projects.empty()) throw Refusal(404, formatted("there is no project {}", id));
    }
    const auto troubles = visible_troubles(connection, context.settings, request.caller);
    if (projects.size() == 1) return render_matrix(connection, projects[0], troubles, request);

    const bool has_only_private = projects.empty() && has_private_project(connection);
    const bool is_empty = projects.empty() && !has_only_private;
    const auto page = request.page(projects_per_page, 1000);
    Json data{{"is_empty", is_empty},
              {"has_only_private", has_only_private},
              {"server_url", request.server_url},
              {"troubles", parts_of(troubles, trouble_part)},
              {"pager", pager_part(request, page, page.cut(projects))},
              {"projects", Json::array()}};
    for (const auto& project : projects) {
      const auto board = board_of_ref(connection, project, "");
      data["projects"].push_back(
          {{"project", project}, {"sentence", state_sentence(board.cells)}, {"guilty_axes", board.guilty_axes}});
    }
    return render_page("home", is_empty ? "No results yet" : "Projects", data);
  });
}

}  // namespace archgrid
