#include "core/base/json.hpp"
#include "server/pages/pages.hpp"
#include "server/pages/parts.hpp"
#include "server/pages/render.hpp"
#include "server/store/runs.hpp"

namespace archgrid {

Response runs_page(Context& context, const Request& request) {
  return context.database.read([&](Connection& connection) {
    const auto project = require_project(connection, request.id());
    const Page page{0, 50};
    auto runs = list_runs(connection, project.id, request.number("before"), page.limit + 1);
    Json data{{"tabs", tabs_part(project, "", "runs")}};
    if (page.trim_lookahead(runs)) data["pager"] = pager_part(request, page, runs.back().id, "before");
    data["runs"] = runs_part(connection, runs);
    data["is_live"] = std::ranges::any_of(runs, [](const Run& run) { return !run.verdict; });
    return render_page("runs", "Runs", data);
  });
}

}  // namespace archgrid
