#include "core/base/json.hpp"
#include "core/base/quantities.hpp"
#include "core/base/url.hpp"
#include "core/display/gpu_work_text.hpp"
#include "core/display/source_links.hpp"
#include "core/verdict/rehearsal_text.hpp"
#include "core/verdict/reproduction.hpp"
#include "server/pages/bisection_page.hpp"
#include "server/pages/output_page.hpp"
#include "server/pages/pages.hpp"
#include "server/pages/parts.hpp"
#include "server/pages/render.hpp"
#include "server/pages/test_parts.hpp"
#include "server/store/reports.hpp"
#include "server/store/runs.hpp"
#include "server/views/cell_view.hpp"
#include "server/views/stored_matrix.hpp"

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

/// Empty if the message of a failed test has all of it.
std::string excerpt_to_show(const Strings& excerpt, const std::vector<TestResult>& tests) {
  const auto is_in_a_message = [&](const std::string& line) {
    return std::ranges::any_of(tests, [&](const TestResult& test) {
      return is_failure(test.status) && test.message.find(trim(line)) != std::string::npos;
    });
  };
  return std::ranges::all_of(excerpt, is_in_a_message) ? "" : join(excerpt, "\n");
}

/// Null if no test has run with a card.
Json gpu_work_part(const Cell& cell) {
  const auto& work = cell.outcome.gpu_work;
  const auto coverage = describe_gpu_work(cell);
  if (coverage.empty()) return {};
  auto cards = Json::array();
  for (const auto& card : work.witnessed ? work.cards : std::vector<CardWork>()) {
    cards.push_back({{"name", std::ranges::find(cell.outcome.evidence.cards, card.uuid, &Card::uuid)->name},
                     {"launches", formatted("{} launch{}", card.launches, card.launches == 1 ? "" : "es")},
                     {"peak_memory", describe_bytes(card.peak_memory_bytes)}});
  }
  return {{"coverage", coverage},
          {"gap", work.witnessed ? work.reason : ""},
          {"cards", cards},
          {"refusals", work.refusals},
          {"tests_without_kernel", describe_tests_without_kernel(work)}};
}

/// Null unless it came to a card.
Json rehearsal_part(const Cell& cell, const Source& source) {
  if (!was_rehearsed_on_card(cell)) return {};
  const auto& rehearsal = cell.outcome.rehearsal.value();
  const auto finding_part = [&](const auto& finding) {
    return Json{{"test", finding.test},
                {"outcome", finding.outcome},
                {"cause", cause_part(finding.cause)},
                {"message", message_part(finding.reason, source)}};
  };
  return {{"sentence", from_source_root(describe(rehearsal))},
          {"notes", rehearsal_notes(rehearsal)},
          {"caveat", rehearsal_caveat},
          {"findings", parts_of(rehearsal.findings, finding_part)}};
}

std::string badge_url(const Run& run, const Cell& cell) {
  std::vector<std::pair<std::string, std::string>> query{{"ref", run.local ? "" : run.provenance.ref}};
  for (const auto& [key, value] : combination_of(cell.values)) query.emplace_back("where." + key, value);
  return with_query(formatted("/projects/{}/badge.svg", run.project.id), query);
}

}  // namespace

Response cell_page(Context& context, const Request& request) {
  return context.database.read([&](Connection& connection) {
    const auto view = cell_view(connection, request.id());
    const auto& cell = view.cell;
    const auto run = find_run(connection, cell.run_id).value();
    auto shown = cell;
    shown.outcome = explained(cell.outcome);
    Json data = shown;
    data["attempts"] = parts_of(view.attempts, attempt_part);
    if (!view.attempts.empty()) data["last_attempt_id"] = view.attempts.back().id;
    const auto page = request.page(200, 1000);
    const auto tests = cell_tests_view(connection, cell.id, page);
    data["failures"] = failures_part(tests.tests, run.source, request.path);
    data["other_tests"] = other_tests_part(tests.tests, run.source, request.path);
    data.update(
        {{"tabs", tabs_part(run.project)},
         {"run", run_part(connection, run)},
         {"combination", describe(combination_of(cell.values), run.keys)},
         {"cause", cause_part(shown.outcome.cause)},
         {"reason", message_part(shown.outcome.reason, run.source)},
         {"excerpt", message_part(excerpt_to_show(shown.outcome.excerpt, tests.tests), run.source)},
         {"warnings", parts_of(shown.outcome.warnings, from_source_root)},
         {"pager", pager_part(request, page, tests.next_offset)},
         {"look", look_part(cell)},
         {"time", time_part(cell.finished_at_ms)},
         {"reused_build_time", time_part(cell.outcome.evidence.reused_build_at_ms)},
         {"work", gpu_work_part(cell)},
         {"rehearsal", rehearsal_part(cell, run.source)},
         {"outputs", outputs_part(connection, context.scheduler.outputs, cell)},
         {"bisect", bisect_part(connection, run, cell, find_bisection_view(connection, cell.id), request)},
         {"server_url", request.server_url},
         {"lists_kernels", cell.outcome.gpu_work.kernels_built > 0 || cell.outcome.gpu_work.launches > 0},
         {"counts", describe(cell.tests)},
         {"numbers", cell.measure.count > 0 ? counted(cell.measure.count, "measurement") : ""},
         {"moved", parts_of(cell.measure.moved, [](const Movement& movement) { return describe(movement); })},
         {"shell", cell.reproduce.empty() ? "" : shell_command(run, cell)},
         {"has_explanation", !cell.outcome.reason.empty() || cell.outcome.cause || !cell.outcome.fix.empty()},
         {"badge_url", run.local || purpose_of(run.provenance) == RunPurpose::branch ? badge_url(run, cell) : ""},
         {"is_report", is_report(connection, run.id)},
         {"pack", cell.state() == CellState::built && cell.demand.tests_on_card() ? pack_command(run, cell) : ""},
         {"is_live", is_under_way(cell.state())}});
    return render_page("cell", cell_names(connection, run.id).of(cell), data);
  });
}

}  // namespace archgrid
