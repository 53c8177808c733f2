#include "server/scheduling/claims.hpp"

#include <algorithm>
#include "core/base/digest.hpp"
#include "core/base/format.hpp"
#include "core/model/token.hpp"
#include "core/placement/placement.hpp"
#include "server/refusal.hpp"
#include "server/scheduling/carrying.hpp"
#include "server/scheduling/cell_ending.hpp"
#include "server/scheduling/hosts.hpp"
#include "server/scheduling/leases.hpp"
#include "server/scheduling/queue.hpp"
#include "server/store/attempts.hpp"
#include "server/store/carried_builds.hpp"
#include "server/store/cells.hpp"
#include "server/store/grids.hpp"
#include "server/store/hosts.hpp"
#include "server/store/runs.hpp"

namespace archgrid {
namespace {

Assignment assignment_of(const Context& context, Connection& connection, const std::vector<LeasedAttempt>& attempts) {
  const auto cell = find_cell(connection, attempts.front().cell_id).value();
  const auto run = find_run(connection, cell.run_id).value();
  const auto matrix_text = load_matrix_text(connection, run.id);
  Assignment assignment{.run_id = run.id,
                        .cell_id = cell.id,
                        .source = run.source,
                        .trust = run.provenance.trust,
                        .matrix_digest = sha256_hex(matrix_text),
                        .matrix_text = run.source.kind == SourceKind::bundled ? matrix_text : "",
                        .selection = run.selection,
                        .values = cell.values,
                        .gpu = attempts.front().gpu,
                        .lease_ms = context.settings.lease.count(),
                        .lifted_quarantines = lifted_quarantines(connection, attempts.front().host)};
  for (const auto& attempt : attempts) {
    (attempt.phase == Phase::build ? assignment.build_lease : assignment.test_lease) = attempt.lease;
  }
  assignment.ref = run.provenance.ref;
  if (run.source.kind == SourceKind::commit) assignment.earlier_commits = commits_that_run_replaces(connection, run.id);
  assignment.makes_artifact = attempts.front().job == Job::build;
  if (attempts.front().job == Job::test) assignment.artifact = find_artifact(connection, cell.id);
  return assignment;
}

/// Finds the next cell for one claim.
class Matchmaker {
 public:
  Matchmaker(Context& context, Connection& connection, const Caller& caller, const Claim& claim)
      : context_(context), connection_(connection), caller_(caller), claim_(claim) {}

  void lease_first_fitting_cell() {
    auto runs = runs_under_way(connection_, context_.settings.is_local());
    if (runs.empty()) return;
    context_.placer.refresh(connection_, context_.hosts, context_.settings.local_host);
    const auto claimant = std::ranges::find(hosts_, claim_.host, &Host::name);
    if (claimant == hosts_.end()) return;
    context_.fair_share.update(runs, SteadyClock::now());
    context_.fair_share.sort(runs);
    for (const auto& run : runs) {
      for (const auto& group : queued_groups_of_run(connection_, run.id)) {
        if (lease_cell_of(group, *claimant)) return context_.fair_share.charge_for_start(run.lane);
      }
    }
  }

 private:
  bool lease_cell_of(const QueuedGroup& group, const Host& claimant) {
    const auto& placement = context_.placer.place(group.demand, group.code);
    const auto gpu = free_capability(group, placement, claimant);
    if (!gpu || !is_in_scope(project_repository(group.code.source), caller_.token.value().scope)) return false;
    if ((claim_.phase == Phase::test && placement.job != Job::test) ||
        (placement.job == Job::build && context_.artifacts.is_full()))
      return false;
    for (std::optional id = group.first_cell_id; id; id = next_cell_of_group(connection_, *id)) {
      const bool awaits_build = group.demand.is_carried && !group.demand.build;
      if (!may_take(*id, placement) || (awaits_build && is_sibling_building(connection_, *id))) continue;
      if (placement.job == Job::test && has_lost_build(*id)) break;
      // A host that would keep its build to itself hands it on if others wait for it.
      const bool shares = placement.testers.contains(claimant.id) && !context_.artifacts.is_full() &&
                          !waiting_siblings(connection_, *id).empty();
      shares ? lease(*id, Job::build, "") : lease(*id, placement.job, *gpu);
      return true;
    }
    return false;
  }

  /// Nothing if the host cannot take the group's cells now; an empty name if it would use no card.
  std::optional<std::string> free_capability(const QueuedGroup& group, const Placement& placement,
                                             const Host& host) const {
    if (!placement.takers.contains(host.id)) return std::nullopt;
    const auto& busy = claim_.busy_capabilities;
    if (const auto& gpu = placement.takers.at(host.id); !contains(busy, gpu)) return gpu;
    auto rest = host;
    std::erase_if(rest.cards, [&](const RememberedCard& card) { return contains(busy, card.card.capability); });
    const auto other = place(group.demand, group.code, {rest});
    if (other.job != placement.job || other.takers.empty() || other.takers.at(host.id).empty()) return std::nullopt;
    return other.takers.at(host.id);
  }

  /// As after a restore.
  bool has_lost_build(std::int64_t cell_id) const {
    if (context_.artifacts.has(find_artifact(connection_, cell_id).value().archive.sha256)) return false;
    auto cell = find_cell(connection_, cell_id).value();
    forget_build(connection_, cell);
    context_.changes.announce(Topic::work);
    return true;
  }

  bool may_take(std::int64_t cell_id, const Placement& placement) const {
    Strings failed_hosts;
    for (const auto& attempt : attempts_of_cell(connection_, cell_id)) {
      if (attempt.has_lapsed && may_be_revived(attempt)) return false;
      if (attempt.has_lapsed || attempt.outcome.value().state == CellState::error) failed_hosts.push_back(attempt.host);
    }
    // A host that has failed at a cell leaves it to those that have not.
    return !contains(failed_hosts, claim_.host) || std::ranges::none_of(hosts_, [&](const Host& host) {
      return placement.takers.contains(host.id) && !contains(failed_hosts, host.name);
    });
  }

  /// After an outage, the first host to return must not take the cells of those that follow.
  bool may_be_revived(const LeasedAttempt& attempt) const {
    return attempt.host == claim_.host ? contains(claim_.held_cells, attempt.cell_id)
                                       : !context_.hosts.is_settled(claim_.host);
  }

  void lease(std::int64_t cell_id, Job job, const std::string& gpu) const {
    if (const auto earlier = attempts_of_cell(connection_, cell_id); !earlier.empty())
      abandon_attempts(connection_, cell_id, silence_of(earlier.back().host));
    auto cell = find_cell(connection_, cell_id).value();
    if (job != Job::test) insert_attempt(connection_, cell.id, job, Phase::build, claim_, gpu, caller_.token_id());
    if (cell.demand.has_tests && (cell.demand.gpus == 0 || !gpu.empty()) && !context_.settings.builds_only)
      insert_attempt(connection_, cell.id, job, Phase::test, claim_, gpu, caller_.token_id());
    static_cast<Outcome&>(cell) = {.state = job == Job::test ? CellState::testing : CellState::building};
    cell.host = claim_.host;
    update_cell(connection_, cell);
    touch_run(connection_, cell.run_id);
  }

  Context& context_;
  Connection& connection_;
  const Caller& caller_;
  const Claim& claim_;
  const std::vector<Host>& hosts_ = context_.placer.hosts();
};

}  // namespace

std::optional<Assignment> claim_next_cell(Context& context, const Caller& caller, const Claim& claim) {
  check_protocol(claim.protocol);
  if (claim.claim_id.empty()) throw InputError("claim_id: it may not be empty");
  auto assignment = context.database.write([&](Connection& connection) -> std::optional<Assignment> {
    require_host(connection, caller, claim.host);
    if (find_agent_id(connection, claim.host) != claim.agent_id) {
      throw Refusal(409, formatted("this agent is not registered as '{}'", shortened(claim.host, 100)));
    }
    context.hosts.hear(claim.host);
    const bool was_granted = was_claim_granted(connection, claim.claim_id);
    if (!was_granted) Matchmaker(context, connection, caller, claim).lease_first_fitting_cell();
    const auto attempts = open_attempts_of_claim(connection, claim.claim_id);
    // A copy that the network has delayed would otherwise lease a cell to nobody.
    if (attempts.empty() && was_granted) throw Refusal(409, "claim_id: its cell has ended; claim with a new one");
    if (attempts.empty()) return std::nullopt;
    if (attempts.front().host != claim.host || !holds(caller, attempts.front()))
      throw Refusal(409, "claim_id: another host is using it");
    keep_lease(context, connection, attempts.front());
    return assignment_of(context, connection, attempts);
  });
  if (assignment) context.changes.announce(Topic::progress);
  return assignment;
}

}  // namespace archgrid
