#include "server/scheduling/claims.hpp"

#include <span>
#include "core/base/digest.hpp"
#include "core/base/format.hpp"
#include "core/lifecycle/transition.hpp"
#include "server/base/refusal.hpp"
#include "server/scheduling/hosts.hpp"
#include "server/scheduling/leases.hpp"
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
                        .ref = run.provenance.ref};
  if (run.source.kind == SourceKind::commit) add_questions_about_history(connection, run, assignment);
  return assignment;
}

/// How a host could take a cell now.
struct Offer {
  JobKind job = JobKind::whole;
  std::optional<Arch> gpu;
};

/// Finds the next cell for one claim.
class Matchmaker {
 public:
  Matchmaker(Scheduler& scheduler, Connection& connection, CellUpdates& updates, const Caller& caller,
             const Claim& claim)
      : scheduler_(scheduler), connection_(connection), updates_(updates), caller_(caller), claim_(claim) {}

  void lease_first_fitting_cell() {
    auto runs = runs_under_way(connection_, scheduler_.settings.is_local());
    if (runs.empty()) return;
    scheduler_.placer.refresh(connection_, scheduler_.hosts, scheduler_.settings.local_host);
    const auto claimant = std::ranges::find(hosts_, claim_.host, &Host::name);
    if (claimant == hosts_.end()) return;
    scheduler_.fair_share.update(runs, SteadyClock::now());
    scheduler_.fair_share.sort(runs);
    // Rehearsals wait behind other work, and probes behind all.
    const auto probes = std::ranges::stable_partition(runs, [](const RunUnderWay& run) { return !run.probed_host; });
    if (lease_cell_among({runs.begin(), probes.begin()}, *claimant)) return;
    lease_cell_among({probes.begin(), probes.end()}, *claimant);
  }

 private:
  bool lease_cell_among(std::span<const RunUnderWay> runs, const Host& claimant) {
    const auto start_cell_of = [&](const RunUnderWay& run, const QueuedGroup& group) {
      const bool has_started = lease_cell_of(run, group, claimant);
      if (has_started) scheduler_.fair_share.charge_for_start(run.lane);
      return has_started;
    };
    std::vector<std::pair<const RunUnderWay*, QueuedGroup>> rehearsals;
    for (const auto& run : runs) {
      for (auto& group : queued_groups_of_run(connection_, run.id)) {
        if (scheduler_.placer.place(group.request).is_rehearsal) {
          rehearsals.emplace_back(&run, std::move(group));
        } else if (start_cell_of(run, group)) {
          return true;
        }
      }
    }
    return std::ranges::any_of(rehearsals,
                               [&](const auto& entry) { return start_cell_of(*entry.first, entry.second); });
  }

  bool lease_cell_of(const RunUnderWay& run, const QueuedGroup& group, const Host& claimant) {
    const auto& request = group.request;
    const auto& placement = scheduler_.placer.place(request);
    const auto offer = offer_of(claimant, request, placement);
    if (!offer || !is_in_scope(project_repository(request.code.source), caller_.token.value().scope)) return false;
    const bool has_room_for_builds = !scheduler_.artifacts.is_full();
    if (claim_.phase == Phase::test && offer->job != JobKind::test) return false;
    if (offer->job == JobKind::build && !has_room_for_builds) return false;

    const bool awaits_build = request.demand.is_carried && !request.carried_build;
    const bool could_share = placement.testers.contains(claimant.id) && has_room_for_builds;
    for (std::optional id = group.first_cell_id; id; id = next_cell_of_group(connection_, *id)) {
      if (!may_take(run, *id, placement) || (awaits_build && is_sibling_building(connection_, *id))) continue;
      if (offer->job == JobKind::test && has_lost_build(*id)) break;
      // A host that would keep its build to itself hands it on if others wait for it.
      if (could_share && !waiting_siblings(connection_, *id).empty()) {
        lease(*id, {JobKind::build});
      } else {
        lease(*id, *offer);
      }
      return true;
    }
    return false;
  }

  /// Nothing if the host cannot take such a cell, or has no card free for it.
  std::optional<Offer> offer_of(const Host& host, const PlacementRequest& request, const Placement& placement) const {
    if (!placement.takers.contains(host.id)) return std::nullopt;
    if (scheduler_.settings.packs) return Offer{JobKind::pack};
    const auto is_busy = [&](const std::optional<Arch>& gpu) { return contains(claim_.busy_capabilities, gpu); };
    if (const auto& gpu = placement.takers.at(host.id); !is_busy(gpu)) return Offer{placement.job, gpu};

    auto rest = host;
    std::erase_if(rest.cards, [&](const RememberedCard& card) { return is_busy(card.card.capability); });
    const auto other = place(request, {rest});
    if (other.is_rehearsal || other.job != placement.job || other.takers.empty() || !other.takers.at(host.id))
      return std::nullopt;
    return Offer{other.job, other.takers.at(host.id)};
  }

  /// As after a restore.
  bool has_lost_build(std::int64_t cell_id) const {
    if (scheduler_.artifacts.has(find_artifact(connection_, cell_id).value().archive.sha256)) return false;
    updates_.apply(cell_id, BuildLost());
    return true;
  }

  bool may_take(const RunUnderWay& run, std::int64_t cell_id, const Placement& placement) const {
    Strings failed_hosts;
    for (const auto& attempt : attempts_of_cell(connection_, cell_id)) {
      if (attempt.has_lapsed && may_be_revived(attempt)) return false;
      if (attempt.has_lapsed || attempt.outcome.value().state == CellState::error) failed_hosts.push_back(attempt.host);
    }
    // Another host may lack the very driver or toolkit that has brought the failure.
    const auto probed = std::ranges::find(hosts_, run.probed_host, &Host::name);
    if (probed != hosts_.end() && placement.takers.contains(probed->id)) return probed->name == claim_.host;
    // A host that has failed at a cell leaves it to those that have not.
    return !contains(failed_hosts, claim_.host) || std::ranges::none_of(hosts_, [&](const Host& host) {
      return placement.takers.contains(host.id) && !contains(failed_hosts, host.name);
    });
  }

  /// After an outage, the first host to return must not take the cells of those that follow.
  bool may_be_revived(const LeasedAttempt& attempt) const {
    return attempt.host == claim_.host ? contains(claim_.held_cells, attempt.cell_id)
                                       : !scheduler_.hosts.is_settled(claim_.host);
  }

  void lease(std::int64_t cell_id, const Offer& offer) const {
    if (const auto earlier = attempts_of_cell(connection_, cell_id); !earlier.empty())
      abandon_attempts(connection_, cell_id, silence_of(earlier.back().host));
    const auto demand = updates_.apply(cell_id, Claimed{claim_.host, offer.job}).demand;
    const Grant grant{cell_id, offer.job, offer.gpu, claim_.host, claim_.claim_id, caller_.token_id()};
    const bool can_test = demand.has_tests && (demand.gpus.is_none() || offer.gpu);
    if (offer.job != JobKind::test) insert_attempt(connection_, grant, Phase::build);
    if (offer.job != JobKind::pack && can_test) insert_attempt(connection_, grant, Phase::test);
  }

  Scheduler& scheduler_;
  Connection& connection_;
  CellUpdates& updates_;
  const Caller& caller_;
  const Claim& claim_;
  const std::vector<Host>& hosts_ = scheduler_.placer.hosts();
};

}  // namespace

std::optional<Assignment> claim_next_cell(Scheduler& scheduler, const Caller& caller, const Claim& claim) {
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
      Matchmaker(scheduler, connection, updates, caller, claim).lease_first_fitting_cell();
    const auto attempts = attempts_of_claim(connection, claim.claim_id);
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
