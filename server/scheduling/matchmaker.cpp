#include "server/scheduling/matchmaker.hpp"

#include <span>

#include "core/lifecycle/transition.hpp"
#include "server/scheduling/queue.hpp"
#include "server/store/attempts.hpp"
#include "server/store/carried_builds.hpp"
#include "server/store/last_results.hpp"

namespace archgrid {
namespace {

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

  void run() {
    const auto epoch = refresh_placer(scheduler_, connection_);
    const auto claimant = std::ranges::find(hosts_, claim_.host, &Host::name);
    if (claimant == hosts_.end() || does_still_nothing_fit(*claimant, epoch)) return;
    scheduler_.nothing_fits_up_to.erase(claim_.host);

    auto runs = runs_under_way(connection_, scheduler_.settings.is_local());
    scheduler_.fair_share.update(runs, SteadyClock::now());
    scheduler_.fair_share.sort(runs);
    // Rehearsals wait behind other work, and probes behind all.
    const auto probes = std::ranges::stable_partition(runs, [](const RunUnderWay& run) { return !run.probed_host; });
    if (lease_cell_among({runs.begin(), probes.begin()}, *claimant)) return;
    lease_cell_among({probes.begin(), probes.end()}, *claimant);
    if (!does_any_fit_) scheduler_.nothing_fits_up_to[claim_.host] = scheduler_.queue_log.bookmark(epoch);
  }

 private:
  /// Each trigger wakes the idle hosts, which must not read a long queue that is for others again.
  bool does_still_nothing_fit(const Host& claimant, const QueueLog::Epoch& epoch) {
    const auto bookmark = scheduler_.nothing_fits_up_to.find(claim_.host);
    if (bookmark == scheduler_.nothing_fits_up_to.end()) return false;
    const auto run_ids = scheduler_.queue_log.catch_up(bookmark->second, epoch);
    return run_ids &&
           std::ranges::all_of(*run_ids, [&](std::int64_t id) { return fitting_groups(id, claimant).empty(); });
  }

  std::vector<QueuedGroup> fitting_groups(std::int64_t run_id, const Host& claimant) {
    auto groups = queued_groups_of_run(connection_, run_id);
    std::erase_if(groups, [&](const QueuedGroup& group) {
      return !scheduler_.placer.place(group.request).takers.contains(claimant.id);
    });
    does_any_fit_ |= !groups.empty();
    return groups;
  }

  bool lease_cell_among(std::span<const RunUnderWay> runs, const Host& claimant) {
    std::vector<std::pair<const RunUnderWay*, std::vector<QueuedGroup>>> rehearsals;
    for (const auto& run : runs) {
      auto groups = fitting_groups(run.id, claimant);
      const auto rehearsed = std::ranges::stable_partition(
          groups, [&](const QueuedGroup& group) { return !scheduler_.placer.place(group.request).is_rehearsal; });
      if (lease_cell_of_run(run, {groups.begin(), rehearsed.begin()}, claimant)) return true;
      if (!rehearsed.empty()) rehearsals.emplace_back(&run, std::vector(rehearsed.begin(), rehearsed.end()));
    }
    return std::ranges::any_of(
        rehearsals, [&](const auto& entry) { return lease_cell_of_run(*entry.first, entry.second, claimant); });
  }

  bool lease_cell_of_run(const RunUnderWay& run, std::span<const QueuedGroup> groups, const Host& claimant) {
    for (const auto turn : {Turn::failed_before, Turn::warm, Turn::any}) {
      for (const auto& group : groups) {
        if (!lease_cell_of_group(run, group, turn, claimant, groups)) continue;
        scheduler_.fair_share.charge_for_start(run.lane);
        return true;
      }
    }
    return false;
  }

  bool lease_cell_of_group(const RunUnderWay& run, const QueuedGroup& group, Turn turn, const Host& claimant,
                           std::span<const QueuedGroup> all_groups) {
    const auto& request = group.request;
    const auto& placement = scheduler_.placer.place(request);
    auto offer = offer_of(claimant, request, placement);
    const bool is_ahead = claim_.builds_ahead == BuildsAhead::always || !offer;
    if (is_ahead && !may_build_ahead(placement, all_groups)) return false;
    if (!offer) offer = Offer{placement.job, placement.takers.at(claimant.id)};
    if (!is_in_scope(project_repository(request.code.source), caller_.token.value().scope)) return false;
    const bool has_room_for_builds = !scheduler_.artifacts.is_full();
    if (claim_.phase == Phase::test && offer->job != JobKind::test) return false;
    if (offer->job == JobKind::build && !has_room_for_builds) return false;
    if (offer->job == JobKind::test && turn == Turn::warm) return false;
    if (lost_groups_.contains(group.first_cell_id)) return false;

    const bool awaits_build = request.demand.is_carried && !request.carried_build;
    const bool could_share = placement.testers.contains(claimant.id) && has_room_for_builds;
    const auto next_after = [&](std::int64_t id) {
      return next_cell_of_group(connection_, group, turn, claim_.host, id);
    };
    for (auto id = next_after(0); id; id = next_after(*id)) {
      if (!may_take(run, *id, placement) || (awaits_build && is_sibling_building(connection_, *id))) continue;
      if (offer->job == JobKind::test && has_lost_build(*id)) {
        lost_groups_.insert(group.first_cell_id);
        break;
      }
      if (offer->job != JobKind::test && !run.probed_host && leave_to_warm_host(*id, placement)) continue;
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

  /// A cell that waits on this host is lost to one that is free sooner. So each other host that could take it must be
  /// left as many of the run's cells as this one has already.
  bool may_build_ahead(const Placement& placement, std::span<const QueuedGroup> groups) const {
    if (claim_.builds_ahead == BuildsAhead::never) return false;
    auto missing = (std::ssize(placement.takers) - 1) * std::ssize(claim_.held_cells) + 1;
    for (const auto& group : groups) {
      missing -= count_cells_of_group(connection_, group, missing);
      if (missing == 0) return true;
    }
    return false;
  }

  /// Whether an idle host that has the cell's objects is about to take it. Such a host takes only one.
  bool leave_to_warm_host(std::int64_t cell_id, const Placement& placement) {
    const auto name = warm_host_of(connection_, cell_id);
    if (name.empty() || name == claim_.host) return false;
    if (const auto left = left_cells_.find(name); left != left_cells_.end()) return left->second == cell_id;
    const auto warm = std::ranges::find(hosts_, name, &Host::name);
    if (warm == hosts_.end() || !placement.takers.contains(warm->id) ||
        !attempts_of_cell(connection_, cell_id).empty() || !scheduler_.reservations.reserve(cell_id, name))
      return false;
    left_cells_[name] = cell_id;
    return true;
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
    if (scheduler_.reservations.release(cell_id, claim_.host)) updates_.offer_work();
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
  bool does_any_fit_ = false;
  std::map<std::string, std::int64_t> left_cells_;  // by their warm hosts
  std::set<std::int64_t> lost_groups_;              // by their first cells, which may have left them
};

}  // namespace

void lease_first_fitting_cell(Scheduler& scheduler, Connection& connection, CellUpdates& updates, const Caller& caller,
                              const Claim& claim) {
  Matchmaker(scheduler, connection, updates, caller, claim).run();
}

}  // namespace archgrid
