#include "core/base/json.hpp"
#include "server/http/requested.hpp"
#include "server/pages/pages.hpp"
#include "server/pages/parts.hpp"
#include "server/pages/render.hpp"
#include "server/store/cells.hpp"
#include "server/store/runs.hpp"
#include "server/views/stored_matrix.hpp"

namespace archgrid {

Response log_page(Context& context, const Request& request) {
  return context.database.read([&](Connection& connection) {
    const auto query = requested_log_lines(request, 500);
    const auto view = log_view(connection, request.id(), query);
    const auto& attempt = view.attempt;
    const auto cell = find_cell(connection, attempt.cell_id).value();
    const auto run = find_run(connection, cell.run_id).value();
    const auto url_at = [&](std::int64_t line) {
      return request.target_with("line", std::to_string(std::max<std::int64_t>(1, line)));
    };
    const auto url_around = [&](std::int64_t line) {
      return formatted("{}?line={}#L{}", request.path, std::max<std::int64_t>(1, line - lines_before_error), line);
    };
    const bool has_failed = attempt.outcome && is_failure(attempt.outcome->state);
    const auto error_line = has_failed ? view.first_error_line.value_or(0) : 0;  // lines count from 1
    const auto line_part = [&](const LogLine& line) -> Json {
      return {{"number", line.number},
              {"text", line.text},
              {"url", url_around(line.number)},
              {"is_error", line.number == error_line}};
    };
    const bool has_earlier = query.search.empty() && view.first_line > 1;
    const Json pager{{"previous", has_earlier ? url_at(view.first_line - query.limit) : ""},
                     {"next", view.next_line ? url_at(*view.next_line) : ""}};
    const auto last_page = std::max<std::int64_t>(1, view.line_count - query.limit + 1);
    const auto end_url = formatted("{}?line={}#L{}", request.path, last_page, view.line_count);

    Json data{{"tabs", tabs_part(run.project)},
              {"cell", cell_part(cell, cell_names(connection, run.id))},
              {"attempt", attempt},
              {"search", query.search},
              {"size", counted(view.line_count, "line")},
              {"pager", pager},
              {"error_url", error_line > 0 ? url_around(error_line) : ""},
              {"end_url", attempt.finished_at_ms ? end_url : request.path},
              {"is_live", !attempt.finished_at_ms && query.search.empty()}};
    data["lines"] = parts_of(view.lines, line_part);
    return render_page("log", formatted("Log of the {}", name_of(attempt.phase)), data);
  });
}

}  // namespace archgrid
