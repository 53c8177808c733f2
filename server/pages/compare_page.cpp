#include "core/base/json.hpp"
#include "server/base/refusal.hpp"
#include "server/pages/pages.hpp"
#include "server/pages/parts.hpp"
#include "server/pages/render.hpp"
#include "server/store/grids.hpp"
#include "server/store/runs.hpp"
#include "server/views/stored_matrix.hpp"

namespace archgrid {

Response compare_page(Context& context, const Request& request) {
  return context.database.read([&](Connection& connection) {
    const auto project = require_project(connection, request.id());
    const std::string from(trim(request.text("from")));
    const std::string to(trim(request.text("to")));
    Json data{{"tabs", tabs_part(project, "", "compare")}, {"from", from}, {"to", to}, {"choices", Json::array()}};
    for (const auto& grid : list_grids(connection, project.id))
      data["choices"].push_back({{"value", short_ref(grid.ref)}, {"facts", grid.ref}});
    for (const auto& run : list_runs(connection, project.id, 0, 20))
      data["choices"].push_back(
          {{"value", run.id}, {"facts", formatted("{:.12} {}", run.source.digest, join(facts_of(run), " · "))}});

    unsigned status = 200;
    try {
      if (!from.empty() || !to.empty()) {
        const auto after = board_named(connection, request.caller, project, to);
        data["comparison"] =
            changes_part(compare_boards(connection, board_named(connection, request.caller, project, from), after),
                         cell_names(connection, after), request);
      }
    } catch (const Refusal& refusal) {
      status = refusal.status();
      data["problem"] = refusal.what();
    }
    auto response = render_page("compare", "Compare", data);
    response.status = status;
    return response;
  });
}

}  // namespace archgrid
