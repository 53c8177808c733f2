#include <array>
#include <numeric>
#include <ranges>

#include "core/base/json.hpp"
#include "core/display/card_grid.hpp"
#include "core/display/overall_look.hpp"
#include "core/verdict/verdict.hpp"
#include "server/base/refusal.hpp"
#include "server/pages/matrix_page.hpp"
#include "server/pages/pages.hpp"
#include "server/pages/parts.hpp"
#include "server/pages/render.hpp"
#include "server/store/projects.hpp"
#include "server/store/runs.hpp"
#include "server/views/stored_matrix.hpp"
#include "server/views/trouble_view.hpp"

namespace archgrid {
namespace {

constexpr std::int64_t projects_per_page = 25;
constexpr std::int64_t runs_in_strip = 10;
constexpr std::size_t max_named_failures = 3;
constexpr std::size_t max_small_grid_cards = 8;
constexpr std::size_t max_small_grid_squares = 8;  // for each card

/// The looks of the projects that need attention, the most urgent first.
constexpr std::array<std::string_view, 3> urgent_styles{"failed", "missed", "warned"};

struct ProjectSummary {
  Project project;
  std::size_t urgency = 0;  // the place of its style in `urgent_styles`, or their number
  Json part;
};

bool is_trouble(const Cell* cell) {
  return cell != nullptr && (fails_its_run(*cell) || has_failed_rehearsal(*cell) || is_missed(cell->state()));
}

/// At most `limit` of the indices below `count`, in order. Those that `is_wanted` are the last to be left out.
template <typename IsWanted>
std::vector<std::size_t> indices_to_show(std::size_t count, std::size_t limit, const IsWanted& is_wanted) {
  std::vector<std::size_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  std::ranges::stable_partition(indices, is_wanted);
  indices.resize(std::min(count, limit));
  std::ranges::sort(indices);
  return indices;
}

/// The matrix turned on its side: a line for each card, and a square for each of the matrix's rows.
Json small_grid_part(const Board& board, const CellNames& names) {
  const auto grid = arrange_cells(board.cells, board.keys, "", "");
  const auto rows = indices_to_show(grid.rows.size(), max_small_grid_squares, [&](std::size_t row) {
    return std::ranges::any_of(grid.rows[row].cells, is_trouble);
  });
  const auto columns = indices_to_show(grid.columns.size(), max_small_grid_cards, [&](std::size_t column) {
    return std::ranges::any_of(grid.rows, [&](const CardGrid::Row& row) { return is_trouble(row.cells[column]); });
  });
  auto left_out = std::ssize(board.cells);
  auto lines = Json::array();
  for (const auto column : columns) {
    auto squares = Json::array();
    for (const auto row : rows) {
      auto& square = squares.emplace_back(Json{{"cell", nullptr}});
      const Cell* cell = grid.rows[row].cells[column];
      if (cell == nullptr) continue;
      square["cell"] = cell_part(*cell, names);
      square["is_behind"] = board.is_behind(*cell);
      --left_out;
    }
    const auto& cards = grid.columns[column].cards;
    lines.push_back(
        {{"gpu", grid.columns[column].title}, {"first_card", cards.substr(0, cards.find(','))}, {"squares", squares}});
  }
  const bool has_behind = std::ranges::any_of(board.cells, [&](const Cell& cell) { return board.is_behind(cell); });
  return {
      {"lines", lines}, {"has_behind", has_behind}, {"left_out", left_out > 0 ? counted(left_out, "more cell") : ""}};
}

/// One cell for each cause, so that many failures of one kind do not hide another.
Json named_failures_part(const Board& board, const CellNames& names) {
  std::vector<const Cell*> cells;
  for (const auto& cell : board.cells) {
    if (is_trouble(&cell)) cells.push_back(&cell);
  }
  std::ranges::stable_partition(cells, [](const Cell* cell) { return fails_its_run(*cell); });
  std::vector<std::vector<const Cell*>> kinds;
  for (const Cell* cell : cells) {
    const auto kind = std::ranges::find_if(kinds, [&](const auto& others) {
      return cause_of(others[0]->outcome) == cause_of(cell->outcome) && others[0]->state() == cell->state();
    });
    (kind == kinds.end() ? kinds.emplace_back() : *kind).push_back(cell);
  }
  return parts_of(std::views::take(kinds, max_named_failures), [&](const auto& kind) {
    auto part = cell_part(*kind[0], names);
    part["alike"] = kind.size() > 1 ? Json(kind.size() - 1) : Json();
    part["is_behind"] = board.is_behind(*kind[0]);
    return part;
  });
}

ProjectSummary summarise_project(Connection& connection, const Project& project) {
  auto board = board_of_ref(connection, project, "");
  board.cells = standing_cells(board);
  const auto look = look_of_all(board.cells, is_stale(connection, board));
  const auto urgency = std::ranges::find(urgent_styles, look.style) - urgent_styles.begin();
  Json part{{"project", project},
            {"ref", short_ref(board.ref)},
            {"look", look_part(look)},
            {"sentence", state_sentence(board.cells)}};
  if (!board.cells.empty()) {
    const auto names = cell_names(connection, board);
    part["small_grid"] = small_grid_part(board, names);
    part["failures"] = named_failures_part(board, names);
  }
  return {project, static_cast<std::size_t>(urgency), std::move(part)};
}

void add_projects(Connection& connection, const std::vector<Project>& projects, const Request& request, Json& data) {
  std::vector<ProjectSummary> summaries;
  summaries.reserve(projects.size());
  for (const auto& project : projects) summaries.push_back(summarise_project(connection, project));
  std::ranges::stable_sort(summaries, {}, &ProjectSummary::urgency);
  const auto page = request.page(projects_per_page, 1000);
  data["pager"] = pager_part(request, page, page.cut(summaries));
  data["urgent"] = data["others"] = Json::array();
  for (auto& [project, urgency, part] : summaries) {
    auto runs = latest_runs(connection, project.id, runs_in_strip);
    if (!runs.empty()) part["time"] = time_part(runs[0].created_at_ms);
    std::ranges::reverse(runs);
    part["runs"] = runs_part(connection, runs);
    data[urgency < urgent_styles.size() ? "urgent" : "others"].push_back(std::move(part));
  }
}

}  // namespace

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
    Json data{{"is_empty", is_empty},
              {"has_only_private", has_only_private},
              {"has_projects", !projects.empty()},
              {"server_url", request.server_url},
              {"troubles", parts_of(troubles, trouble_part)}};
    add_projects(connection, projects, request, data);
    return render_page("home", is_empty ? "No results yet" : "Projects", data);
  });
}

}  // namespace archgrid
