#include "server/scheduling/claims.hpp"

#include "core/base/digest.hpp"
#include "core/base/format.hpp"
#include "server/base/refusal.hpp"
#include "server/scheduling/hosts.hpp"
#include "server/scheduling/leases.hpp"
#include "server/scheduling/matchmaker.hpp"
#include "server/store/attempts.hpp"
#include "server/store/bisections.hpp"
#include "server/store/carried_builds.hpp"
#include "server/store/commits.hpp"
#include "server/store/hosts.hpp"
#include "server/store/run_places.hpp"
#include "server/store/runs.hpp"

namespace archgrid {
namespace {

/// From the attempts of one claim, in the order of their phases.
Job job_of(Connection& connection, const std::vector<LeasedAttempt>& attempts) {
  const auto& first = attempts.front();
  switch (first.job) {
    case JobKind::build: return BuildJob{first.lease};
    case JobKind::test: return TestJob{first.gpu, first.lease, find_artifact(connection, first.cell_id).value()};
    case JobKind::pack: return PackJob{first.lease};
    case JobKind::whole: break;
  }
  WholeJob job{first.gpu, first.lease};
  if (attempts.size() > 1) job.test_lease = attempts.back().lease;
  return job;
}

void add_probe(Connection& connection, const Bisection& bisection, Assignment& assignment) {
  assignment.probe = ProbeOrder{bisection.is_narrowed ? bisection.tests : Strings()};
  if (find_bisected_commits(connection, bisection.id)) return;
  const auto commit_of = [&](std::int64_t cell_id) {
    return find_run(connection, find_cell(connection, cell_id).value().run_id).value().source.digest;
  };
  assignment.commit_query =
      CommitQuery{commit_of(bisection.cell_id), Strings{commit_of(bisection.good_cell_id)}, max_bisected_commits + 1};
}

void add_questions_about_history(Connection& connection, const Run& run, Assignment& assignment) {
  if (const auto& id = run.provenance.bisection_id) {
    if (const auto bisection = find_bisection(connection, *id)) add_probe(connection, *bisection, assignment);
    return;
  }
  assignment.earlier_commits = commits_that_run_replaces(connection, run.id);
  if (has_commit(connection, run.project.id, run.source.digest)) return;
  assignment.commit_query =
      CommitQuery{run.source.digest, latest_listed_commits(connection, run.project.id), max_listed_commits};
}

bool has_ended_in_error(const LeasedAttempt& attempt) {
  return attempt.outcome && attempt.outcome->state == CellState::error;
}

Assignment assignment_of(const Scheduler& scheduler, Connection& connection,
                         const std::vector<LeasedAttempt>& attempts) {
  const auto cell = find_cell(connection, attempts.front().cell_id).value();
  const auto run = find_run(connection, cell.run_id).value();
  const auto matrix_text = load_matrix_text(connection, run.id);
  Assignment assignment{.run_id = run.id,
                        .cell_id = cell.id,
                        .job = job_of(connection, attempts),
                        .source = run.source,
                        .trust = run.provenance.trust,
                        .matrix_digest = sha256_hex(matrix_text),
                        .matrix_text = run.source.kind == SourceKind::bundled ? matrix_text : "",
                        .selection = run.selection,
                        .values = cell.values,
                        .lease_ms = scheduler.settings.lease.count(),
                        .lifted_quarantines = lifted_quarantines(connection, attempts.front().host),
                        .ref = run.provenance.ref,
                        .is_retry = std::ranges::any_of(attempts_of_cell(connection, cell.id), has_ended_in_error)};
  if (run.source.kind == SourceKind::commit) add_questions_about_history(connection, run, assignment);
  return assignment;
}

}  // namespace

std::optional<Assignment> claim_next_cell(Scheduler& scheduler, const Caller& caller, const Claim& claim,
                                          Milliseconds patience) {
  check_protocol(claim.protocol);
  if (claim.claim_id.empty()) throw InputError("claim_id: it may not be empty");
  std::optional<Assignment> assignment;
  CellUpdates::write(scheduler, [&](Connection& connection, CellUpdates& updates) {
    require_host(connection, caller, claim.host);
    if (find_agent_id(connection, claim.host) != claim.agent_id) {
      throw Refusal(409, formatted("this agent is not registered as '{}'", shortened(claim.host, 100)));
    }
    scheduler.hosts.hear(claim.host);
    if (attempts_of_claim(connection, claim.claim_id).empty())
      lease_first_fitting_cell(scheduler, connection, updates, caller, claim);
    const auto attempts = attempts_of_claim(connection, claim.claim_id);
    if (attempts.empty() && claim.phase == Phase::build && claim.held_cells.empty()) {
      scheduler.reservations.note_idle(claim.host, patience);
    } else {
      scheduler.reservations.note_busy(claim.host);
    }
    if (attempts.empty()) return;

    const auto open = std::ranges::find_if(attempts, &LeasedAttempt::is_open);
    // A copy that the network has delayed would otherwise lease a cell to nobody.
    if (open == attempts.end()) throw Refusal(409, "claim_id: its cell has ended; claim with a new one");
    if (open->host != claim.host || !holds(caller, *open)) throw Refusal(409, "claim_id: another host is using it");
    keep_lease(scheduler, connection, updates, *open);
    assignment = assignment_of(scheduler, connection, attempts);
  });
  return assignment;
}

}  // namespace archgrid
