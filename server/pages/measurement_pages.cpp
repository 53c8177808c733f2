#include "server/pages/pages.hpp"

#include <span>
#include "core/base/numbers.hpp"
#include "core/base/url.hpp"
#include "core/cuda/card_names.hpp"
#include "core/verdict/measure_text.hpp"
#include "server/http/requested.hpp"
#include "server/pages/chart.hpp"
#include "server/pages/parts.hpp"
#include "server/pages/render.hpp"
#include "server/views/measurement_views.hpp"
#include "server/views/stored_matrix.hpp"

namespace archgrid {
namespace {

constexpr std::size_t charts_on_overview = 6;

/// Where the significant digit with this number stands in a number's text.
std::size_t place_of_digit(const std::string& text, int digit) {
  const auto end = std::min(text.find('e'), text.size());
  auto place = text.find_first_of("123456789");
  if (digit == 1 || place >= end) return 0;
  for (; place < end; ++place) {
    if (text[place] != '.' && --digit == 0) break;
  }
  return place;
}

Json value_part(const std::optional<StoredMeasurement>& stored, std::optional<int> differing_digit) {
  if (!stored) return {{"is_absent", true}};
  const auto& [name, value, unit] = stored->measurement;
  const auto text = number_text(value);
  const auto place = differing_digit ? place_of_digit(text, *differing_digit) : text.size();
  const auto end = place == 0 ? text.size() : std::max(place, std::min(text.find('e'), text.size()));
  return {{"same", text.substr(0, place)},
          {"different", text.substr(place, end - place)},
          {"exponent", text.substr(end)},
          {"unit", unit == counter_unit ? "" : unit},
          {"is_slower", stored->missed_baseline.has_value()}};
}

/// Those of a run are the charts of its project.
std::string chart_url(const Board& board, const Request& request, const std::string& name) {
  return with_query(formatted("/projects/{}/chart", board.project.id), {{"name", name}, {"ref", request.text("ref")}});
}

Json table_part(Connection& connection, const MeasurementTable& table, const Board& board, const Request& request) {
  const auto names = cell_names(connection, board);
  const auto newest_run = std::ranges::max(board.cells, {}, &Cell::run_id).run_id;
  const auto column_part = [&](const MeasurementColumn& cell) -> Json {
    return {{"id", cell.id},
            {"words", names.phrases_of(board.cell(cell.id))},
            {"measured_on", board.cell(cell.id).outcome.evidence.cards.empty() ? cell.measured_on : ""},
            {"older_run", cell.run_id == newest_run ? Json() : Json(cell.run_id)},
            {"doubt", cell.why_timings_do_not_count}};
  };
  const auto row_part = [&](const MeasurementRow& row) -> Json {
    return {
        {"name", row.name},
        {"url", chart_url(board, request, row.name)},
        {"differs", row.breach == BreachKind::differs},
        {"slots", parts_of(row.values, [&](const auto& stored) { return value_part(stored, row.differing_digit); })}};
  };
  return {{"cells", parts_of(table.cells, column_part)}, {"rows", parts_of(table.measurements, row_part)}};
}

Json overview_charts(Connection& connection, const MeasurementTable& table, const Board& board,
                     const Request& request) {
  auto charts = Json::array();
  for (const auto& row : std::span(table.measurements).first(std::min(table.measurements.size(), charts_on_overview))) {
    const auto series = series_view(connection, board, row.name, default_series_runs, {0, series_lines_per_page});
    if (series.lines.empty()) continue;
    auto& chart = charts.emplace_back(chart_part(series, board.keys));
    chart["url"] = chart_url(board, request, row.name);
    chart["has_more_lines"] = series.next_offset.has_value();
  }
  return charts;
}

/// Newest first, with a column for each line.
Json history_rows(const SeriesView& view) {
  auto rows = Json::array();
  for (const auto& run : view.runs)
    rows.push_back({{"run_id", run.id},
                    {"digest", run.digest.substr(0, 12)},
                    {"slots", std::vector<Json>(view.lines.size(), Json::object())}});
  for (std::size_t column = 0; column < view.lines.size(); ++column) {
    for (const auto& point : view.lines[column].points)
      rows[point.run_index]["slots"][column] = {{"value", number_text(point.value)}, {"is_slower", point.is_slower}};
  }
  std::reverse(rows.begin(), rows.end());
  return rows;
}

}  // namespace

Response measurements_page(Context& context, const Request& request) {
  return context.database.read([&](Connection& connection) {
    const auto board = requested_board(connection, request);
    const auto rows = request.page(100, 1000);
    const Page columns{request.number("cell_offset"), measurement_table_columns};
    const std::string search(trim(request.text("search")));
    const auto table = measurement_table(connection, board, search, rows, columns);
    const bool is_of_run = board.run_id != 0;
    Run checks{.keys = board.keys, .cells = board.cells};
    list_measure_checks(checks);
    const Json data{
        {"tabs", is_of_run ? tabs_part(board.project) : tabs_part(board.project, request.text("ref"), "measurements")},
        {"problems", checks.problems},
        {"warnings", checks.warnings},
        {"unchecked", checks.unchecked},
        {"search", search},
        {"chosen_ref", request.text("ref")},
        {"path", request.path},
        {"has_numbers", !table.cells.empty()},
        {"table", table.measurements.empty() ? Json() : table_part(connection, table, board, request)},
        {"charts", is_of_run ? Json::array() : overview_charts(connection, table, board, request)},
        {"csv_url", with_query(request.path + ".csv", {{"ref", request.text("ref")}})},
        {"json_url", with_query("/api/v1" + request.path, {{"ref", request.text("ref")}, {"search", search}})},
        {"pager", pager_part(request, rows, table.next_offset)},
        {"column_pager", pager_part(request, columns, table.next_cell_offset, "cell_offset")}};
    const auto place = board.ref.empty() ? "" : " on " + short_ref(board.ref);
    return render_page("measurements",
                       is_of_run ? formatted("Measurements of run {}", board.run_id) : "Measurements" + place, data);
  });
}

Response chart_page(Context& context, const Request& request) {
  return context.database.read([&](Connection& connection) {
    const auto board = requested_board(connection, request);
    const auto view = requested_series(connection, request, board, series_lines_per_page);
    const auto url_of = [&](const std::string& path) {
      return with_query(path, {{"name", view.name}, {"ref", request.text("ref")}, {"runs", request.text("runs")}});
    };
    const Json data{
        {"tabs", tabs_part(board.project, request.text("ref"), "measurements")},
        {"ref", short_ref(board.ref)},
        {"unit", view.unit},
        {"is_timing", view.is_timing},
        {"chart", chart_part(view, board.keys)},
        {"labels", line_labels(view, board.keys)},
        {"rows", history_rows(view)},
        {"csv_url", url_of(formatted("/projects/{}/series.csv", board.project.id))},
        {"json_url", url_of(formatted("/api/v1/projects/{}/series", board.project.id))},
        {"longer_url", std::ssize(view.runs) == default_series_runs
                           ? request.target_with("runs", std::to_string(max_series_runs))
                           : ""},
        {"column_pager", pager_part(request, request.page(series_lines_per_page, INT32_MAX), view.next_offset)}};
    return render_page("series", shortened(view.name, 200), data);
  });
}

}  // namespace archgrid
