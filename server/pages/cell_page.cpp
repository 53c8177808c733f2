#include "core/base/json.hpp"
#include "core/display/gpu_work_text.hpp"
#include "core/verdict/reproduction.hpp"
#include "server/pages/pages.hpp"
#include "server/pages/parts.hpp"
#include "server/pages/render.hpp"
#include "server/store/reports.hpp"
#include "server/store/runs.hpp"
#include "server/views/cell_view.hpp"

namespace archgrid {
namespace {

Json attempt_part(const Attempt& attempt) {
  const auto duration_ms = attempt.finished_at_ms.value_or(0) - attempt.started_at_ms.value_or(0);
  return {{"id", attempt.id},
          {"phase", attempt.phase},
          {"host", attempt.host},
          {"state", attempt.outcome ? name_of(attempt.outcome->state) : "running"},
          {"reason", attempt.outcome && attempt.outcome->state == CellState::error ? attempt.outcome->reason : ""},
          {"duration", attempt.finished_at_ms ? describe_duration(duration_ms) : ""}};
}

void add_tests(Connection& connection, const Request& request, Json& data) {
  const auto page = request.page(200, 1000);
  const auto view = cell_tests_view(connection, request.id(), page);
  data["failures"] = data["other_tests"] = Json::array();
  for (auto test : view["tests"]) {
    test["duration"] = describe_duration(test["duration_ms"]);
    test["ran_no_kernel"] = test["ran_kernel"] == false;
    test["history_url"] = with_query(request.path + "/history", {{"test", test["name"]}});
    data[is_failure(test["status"].get<TestStatus>()) ? "failures" : "other_tests"].push_back(std::move(test));
  }
  data["pager"] = pager_part(request, page, view["next_offset"]);
}

/// Null if no test has run with a card.
Json gpu_work_part(const Cell& cell) {
  const auto& work = cell.gpu_work;
  const auto coverage = describe_gpu_work(cell);
  if (coverage.empty()) return {};
  auto cards = Json::array();
  for (const auto& card : work.witnessed ? work.cards : std::vector<CardWork>()) {
    cards.push_back({{"name", std::ranges::find(cell.evidence.cards, card.uuid, &Card::uuid)->name},
                     {"launches", formatted("{} launch{}", card.launches, card.launches == 1 ? "" : "es")},
                     {"peak_memory", describe_bytes(card.peak_memory_bytes)}});
  }
  return {{"coverage", coverage},
          {"gap", work.witnessed ? work.reason : ""},
          {"cards", cards},
          {"refusals", work.refusals},
          {"tests_without_kernel", describe_tests_without_kernel(work)}};
}

std::string badge_url(const Run& run, const Cell& cell) {
  std::vector<std::pair<std::string, std::string>> query{{"ref", run.local ? "" : run.provenance.ref}};
  for (const auto& [key, value] : combination_of(cell.values)) query.emplace_back("where." + key, value);
  return with_query(formatted("/projects/{}/badge.svg", run.project.id), query);
}

}  // namespace

Response cell_page(Context& context, const Request& request) {
  return context.database.read([&](Connection& connection) {
    auto data = cell_view(connection, request.id());
    const auto cell = data.get<Cell>();
    const auto run = find_run(connection, cell.run_id).value();
    for (auto& attempt : data["attempts"]) attempt = attempt_part(attempt.get<Attempt>());
    if (!data["attempts"].empty()) data["last_attempt_id"] = data["attempts"].back()["id"];
    add_tests(connection, request, data);
    data.update({{"tabs", tabs_part(run.project)},
                 {"run", run_part(run)},
                 {"look", look_part(cell)},
                 {"time", time_part(cell.finished_at_ms)},
                 {"reused_build_time", time_part(cell.evidence.reused_build_at_ms)},
                 {"work", gpu_work_part(cell)},
                 {"lists_kernels", cell.gpu_work.kernels_built > 0 || cell.gpu_work.launches > 0},
                 {"counts", describe(cell.tests)},
                 {"has_explanation", !cell.reason.empty() || cell.cause || !cell.fix.empty()},
                 {"badge_url", run.local || updates_branch(run.provenance) ? badge_url(run, cell) : ""},
                 {"is_report", is_report(connection, run.id)},
                 {"pack", cell.state == CellState::built && cell.demand.tests_on_card() ? pack_command(run, cell) : ""},
                 {"is_live", is_under_way(cell.state)}});
    return render_page("cell", describe(combination_of(cell.values), run.keys), data);
  });
}

}  // namespace archgrid
