#include "server/scheduling/results.hpp"

#include "core/base/format.hpp"
#include "core/base/log.hpp"
#include "core/lifecycle/cell_event.hpp"
#include "core/lifecycle/result_check.hpp"
#include "core/lifecycle/transition.hpp"
#include "server/base/refusal.hpp"
#include "server/scheduling/cell_updates.hpp"
#include "server/scheduling/leases.hpp"
#include "server/scheduling/queue.hpp"
#include "server/store/attempt_outputs.hpp"
#include "server/store/attempts.hpp"
#include "server/store/bisections.hpp"
#include "server/store/carried_builds.hpp"
#include "server/store/commits.hpp"
#include "server/store/kernel_uses.hpp"
#include "server/store/last_results.hpp"
#include "server/store/run_places.hpp"
#include "server/store/runs.hpp"
#include "server/store/test_results.hpp"

namespace archgrid {
namespace {

/// While the attempt is still open.
CellEvent end_of_attempt(Connection& connection, const LeasedAttempt& attempt, const AttemptResult& result) {
  const int earlier_errors = result.outcome.state == CellState::error ? count_errors(connection, attempt.cell_id) : 0;
  if (attempt.phase == Phase::test)
    return TestsEnded{result, attempt.job, attempt.gpu, earlier_errors, lasting_warnings(connection, attempt.cell_id)};
  const bool has_test_lease = attempts_of_claim(connection, attempt.claim_id).size() > 1;
  return BuildEnded{result, attempt.job, has_test_lease, earlier_errors};
}

bool has_left_objects(const Outcome& build) { return build.state == CellState::built || is_failure(build.state); }

void share_build(Connection& connection, CellUpdates& updates, const LeasedAttempt& attempt,
                 const AttemptResult& result) {
  if (result.artifact) save_artifact(connection, attempt.id, *result.artifact);
  set_build_attempt(connection, attempt.cell_id, attempt.id);
  for (const auto id : waiting_siblings(connection, attempt.cell_id)) {
    set_build_attempt(connection, id, attempt.id);
    updates.apply(id, SiblingBuilt{result, attempt.host});
  }
}

void save_commits(Connection& connection, std::int64_t run_id, const std::vector<Commit>& commits) {
  if (commits.size() > max_bisected_commits) return;
  const auto run = find_run(connection, run_id).value();
  insert_commits(connection, run.project.id, commits);
  if (!run.provenance.bisection_id) return;
  Strings ids;
  for (const auto& commit : commits) ids.push_back(commit.id);
  save_bisected_commits(connection, *run.provenance.bisection_id, ids);
}

}  // namespace

void accept_result(Scheduler& scheduler, const Caller& caller, const std::string& lease, const AttemptResult& result) {
  const auto held =
      scheduler.database.read([&](Connection& connection) { return held_attempt(connection, caller, lease); });
  if (held.reported) return;
  check_artifact(result, held.job);
  // Outside the write, which would wait for the whole file to be read.
  if (result.artifact) scheduler.artifacts.finish(held.lease, result.artifact->archive);
  const auto outputs = result.outputs.is_empty() ? Outputs() : scheduler.outputs.finish(held.lease, result.outputs);

  CellUpdates::write(scheduler, [&](Connection& connection, CellUpdates& updates) {
    const auto attempt = held_attempt(connection, caller, lease);
    if (attempt.reported) return;
    if (!attempt.started_at_ms) throw Refusal(409, "the build has not been reported yet");
    keep_lease(scheduler, connection, updates, attempt);

    auto cell = find_cell(connection, attempt.cell_id).value();
    // The run must stand in its place before the cell enters a grid.
    if (!result.newer_commits.empty()) place_before_commits(connection, cell.run_id, result.newer_commits);
    const auto event = end_of_attempt(connection, attempt, result);
    close_attempt(connection, attempt.id, result.outcome);
    if (!result.lasting_warning.empty()) set_lasting_warning(connection, attempt.id, result.lasting_warning);
    cell = updates.apply(std::move(cell), event);
    if (attempt.phase == Phase::build && has_left_objects(result.outcome))
      note_last_builder(connection, cell.id, attempt.host);
    if (!result.outcome.rehearsal) insert_test_results(connection, attempt.id, result.tests);
    insert_kernel_uses(connection, attempt.id, result.kernels);
    if (!is_under_way(cell.state())) scheduler.measuring.end_cell(connection, cell, result.measurements);
    if (!outputs.is_empty()) insert_outputs(connection, attempt.id, outputs);
    if (result.commits) save_commits(connection, cell.run_id, *result.commits);

    if (is_shared_with_siblings(result, attempt.job)) share_build(connection, updates, attempt, result);
    if (attempt.job == JobKind::test && result.needs_new_build)
      scheduler.artifacts.remove(find_artifact(connection, cell.id).value().archive.sha256);
    if (cell.state() == CellState::queued) review_queued_run(scheduler, connection, updates, cell.run_id);
    const auto news = result.artifact ? CellState::built : cell.state();
    log_info(formatted("cell {} of run {}: {}", cell.id, cell.run_id, name_of(news)));
  });
}

}  // namespace archgrid
