#include "core/display/downloads.hpp"
#include "core/cuda/card_models.hpp"
#include "core/cuda/card_names.hpp"
#include "core/display/markdown.hpp"
#include "core/display/svg.hpp"
#include "server/base/refusal.hpp"
#include "server/http/requested.hpp"
#include "server/pages/pages.hpp"
#include "server/store/cells.hpp"
#include "server/store/measurements.hpp"
#include "server/store/runs.hpp"
#include "server/store/test_results.hpp"
#include "server/views/trouble_view.hpp"

namespace archgrid {
namespace {

constexpr std::int64_t max_tests_per_download = 1'000'000;
constexpr std::int64_t max_measurements_per_download = 1'000'000;
constexpr auto svg_type = "image/svg+xml";
constexpr auto csv_type = "text/csv; charset=utf-8";

std::vector<TestResult> all_tests(Connection& connection, const Cell& cell) {
  return list_test_results(connection, cell.id, 0, max_tests_per_cell);
}

Response junit_response(Connection& connection, const std::vector<Cell>& cells, const Strings& keys) {
  std::int64_t test_count = 0;
  for (const auto& cell : cells) test_count += cell.tests.passed + cell.tests.failed + cell.tests.skipped;
  if (test_count > max_tests_per_download)
    throw Refusal(413, formatted("one file holds at most {} tests; choose fewer cells with where.KEY=VALUE",
                                 max_tests_per_download));
  return {200, "application/xml",
          cells_junit(cells, keys, [&](const Cell& cell) { return all_tests(connection, cell); })};
}

Response measurements_response(Connection& connection, const std::vector<Cell>& cells, const Strings& keys) {
  std::int64_t count = 0;
  for (const auto& cell : cells) count += cell.measure.count;
  if (count > max_measurements_per_download)
    throw Refusal(413, formatted("one file holds at most {} measurements; choose fewer cells with where.KEY=VALUE",
                                 max_measurements_per_download));
  return {200, csv_type, measurements_csv(cells, keys, [&](const Cell& cell) {
            return list_measurements(connection, cell.id, 0, cell.measure.count);
          })};
}

/// A card's name stands for the cells that name it, or else for those of its capability.
std::string gpu_value_for(const std::string& card, const Board& board) {
  const Values named{{"gpu", canonical_card_name(card)}};
  const auto capability = capability_of_card(card);
  const bool is_named = std::ranges::any_of(board.cells, [&](const Cell& cell) { return matches(named, cell.values); });
  return capability && !is_named ? capability->name() : named.at("gpu");
}

/// From `where.KEY=VALUE`.
Values requested_filter(const Request& request, const Board& board) {
  constexpr std::string_view prefix = "where.";
  Values filter;
  for (const auto& [name, value] : request.parameters) {
    if (!name.starts_with(prefix)) continue;
    const auto key = name.substr(prefix.size());
    const bool is_known = board.cells.empty() ||
                          std::ranges::any_of(board.cells, [&](const Cell& cell) { return cell.values.contains(key); });
    if (!is_known)
      throw InputError(formatted("the matrix has no axis '{}'; {}", shortened(key, 80), suggest_word(key, board.keys)));
    const auto arch = key == "arch" || key == "gpu" ? parse_arch(value) : std::nullopt;
    filter[key] = arch ? arch->name() : value;
    if (key == "gpu" && !arch) filter[key] = gpu_value_for(value, board);
  }
  return filter;
}

}  // namespace

Response board_download(Context& context, const Request& request) {
  return context.database.read([&](Connection& connection) -> Response {
    auto board = requested_board(connection, request);
    const auto filter = requested_filter(request, board);
    std::erase_if(board.cells, [&](const Cell& cell) { return !matches(filter, cell.values); });
    const auto grid = [&] {
      auto arranged = arrange_cells(board.cells, board.keys, request.text("rows"), request.text("columns"));
      for (const auto& cell : board.cells) {
        if (board.is_behind(cell)) arranged.behind.insert(cell.id);
      }
      return arranged;
    };
    const auto file = request.text("file");
    if (file == "badge.svg")
      return {200, svg_type,
              badge_svg(filter.empty() ? board.project.name : describe(filter, board.keys), standing_cells(board),
                        is_stale(connection, board))};
    if (file == "grid.svg") return {200, svg_type, grid_svg(board.project.name, grid())};
    if (file == "grid.md") return {200, "text/plain; charset=utf-8", grid_markdown(grid())};
    if (file == "results.csv") return {200, csv_type, cells_csv(board.cells, board.keys)};
    if (file == "junit.xml") return junit_response(connection, board.cells, board.keys);
    if (file == "measurements.csv") return measurements_response(connection, board.cells, board.keys);
    if (file == "series.csv" && board.run_id == 0)
      return {200, csv_type,
              series_csv(requested_series(connection, request, board, max_series_combinations), board.keys)};
    throw Refusal(
        404, "there is no such page or file; " + suggest_word(file, {"badge.svg", "grid.svg", "grid.md", "results.csv",
                                                                     "junit.xml", "measurements.csv"}));
  });
}

Response cell_download(Context& context, const Request& request) {
  return context.database.read([&](Connection& connection) -> Response {
    const auto cell = found(find_cell(connection, request.id()), "cell", request.id());
    const auto file = request.text("file");
    if (file == "tests.csv") return {200, csv_type, tests_csv(all_tests(connection, cell))};
    const auto keys = find_run(connection, cell.run_id).value().keys;
    if (file == "junit.xml") return junit_response(connection, {cell}, keys);
    if (file == "measurements.csv") return measurements_response(connection, {cell}, keys);
    throw Refusal(404, "there is no such page or file; " +
                           suggest_word(file, {"history", "tests.csv", "junit.xml", "measurements.csv"}));
  });
}

}  // namespace archgrid
