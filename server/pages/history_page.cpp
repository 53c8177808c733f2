#include "core/base/json.hpp"
#include "server/pages/bisection_page.hpp"
#include "server/pages/pages.hpp"
#include "server/pages/parts.hpp"
#include "server/pages/render.hpp"
#include "server/store/cells.hpp"
#include "server/store/runs.hpp"
#include "server/views/history_view.hpp"
#include "server/views/stored_matrix.hpp"

namespace archgrid {
namespace {

Json point_look(const HistoryView& view, const HistoryPoint& point) {
  if (view.test.empty()) return look_part(point.cell);
  if (!point.test) return {{"style", "untested"}, {"symbol", ""}, {"word", "did not run"}};
  return {{"style", point.test->status}, {"symbol", ""}, {"word", point.test->status}};
}

Json point_part(const HistoryView& view, const HistoryPoint& point) {
  const auto& cell = point.cell;
  return {{"id", cell.id},
          {"run_id", cell.run_id},
          {"digest", point.digest.substr(0, 12)},
          {"subject", point.subject},
          {"author", point.author},
          {"look", point_look(view, point)},
          {"time", time_part(cell.finished_at_ms)},
          {"host", cell.host},
          {"driver", cell.outcome.evidence.driver},
          {"toolkit", cell.outcome.evidence.toolkit},
          {"duration", point.duration_ms ? describe_duration(*point.duration_ms) : ""}};
}

Json regression_part(Connection& connection, const HistoryView& view, const Request& request) {
  if (!view.regression) return {};
  const auto& [last_good, first_bad, fixed, changes, untested_commits, bisection] = *view.regression;
  const auto run = find_run(connection, first_bad.cell.run_id).value();
  return {{"last_good", last_good ? point_part(view, *last_good) : Json()},
          {"first_bad", point_part(view, first_bad)},
          {"fixed", fixed ? point_part(view, *fixed) : Json()},
          {"host_changes", changes},
          {"untested", untested_commits > 0 ? counted(*untested_commits, "untested commit") : ""},
          {"is_one_commit", untested_commits == 0},
          {"bisect", last_good ? bisect_part(connection, run, first_bad.cell, bisection, request) : Json()}};
}

/// Bars from the oldest result to the newest, in percent of the plot.
Json plot_part(const HistoryView& view) {
  std::int64_t longest_ms = 0;
  for (const auto& point : view.points) longest_ms = std::max(longest_ms, point.duration_ms.value_or(0));
  if (longest_ms == 0) return {};

  const double step = 100.0 / static_cast<double>(std::max<std::size_t>(view.points.size(), 12));
  double x = step * static_cast<double>(view.points.size());
  auto bars = Json::array();
  for (const auto& point : view.points) {
    x -= step;
    if (!point.duration_ms) continue;
    const double height =
        std::max(1.0, 100 * static_cast<double>(*point.duration_ms) / static_cast<double>(longest_ms));
    bars.push_back({{"x", formatted("{:.2f}", x)},
                    {"y", formatted("{:.2f}", 100 - height)},
                    {"width", formatted("{:.2f}", step * 0.8)},
                    {"height", formatted("{:.2f}", height)},
                    {"point", point_part(view, point)}});
  }
  return {{"longest", describe_duration(longest_ms)}, {"bars", std::move(bars)}};
}

}  // namespace

Response history_page(Context& context, const Request& request) {
  const auto test = request.text("test");
  const auto page = request.page(50, 500);
  Json regression;
  std::string label;
  const auto view = context.database.read([&](Connection& connection) {
    auto history = history_view(connection, request.id(), request.text("ref"), test, page);
    regression = regression_part(connection, history, request);
    label = cell_names(connection, find_cell(connection, request.id()).value().run_id).of(history.values);
    return history;
  });
  const Json data{{"tabs", tabs_part(view.project)},
                  {"cell_id", request.id()},
                  {"label", label},
                  {"ref", short_ref(view.ref)},
                  {"local", view.local},
                  {"regression", regression},
                  {"flakiness", view.flakiness},
                  {"plot", plot_part(view)},
                  {"points", parts_of(view.points, [&](const HistoryPoint& point) { return point_part(view, point); })},
                  {"pager", pager_part(request, page, view.next_offset)}};
  return render_page("history", "History of " + (test.empty() ? label : shortened(test, 200)), data);
}

}  // namespace archgrid
