#include "agent/cards/held_cards.hpp"

#include "agent/base/host_lack.hpp"
#include "agent/cards/card_locks.hpp"
#include "core/base/format.hpp"
#include "core/base/version.hpp"

namespace archgrid {
namespace {

constexpr auto advice_for_programs =
    "To run tests beside other programs, start archgrid with --share-cards. --card-wait sets how long it waits.";
constexpr auto advice_for_cells = "Cells never share a card. End that process, or raise --card-wait.";

std::string held_by_cell(const std::vector<Card>& cards) {
  return "a card that another cell is using, in " + holder_of(cards);
}

}  // namespace

HeldCards::HeldCards(const AgentSettings& settings, HostMonitor& monitor, const Demand& demand, Arch gpu,
                     const Tell& tell, const std::stop_token& stop)
    : settings_(settings), monitor_(monitor) {
  PlaceInLine place;
  const auto deadline = SteadyClock::now() + settings.cards.longest_wait;
  for (std::string told; true;) {
    const auto reading = monitor_.look_at_driver();
    const auto candidates = candidates_in(reading.info, demand, gpu);
    driver_version_ = reading.info.version;
    const auto occupant = place.advance(candidates) ? try_to_take(candidates, reading, demand.gpus.count, stop)
                                                    : Occupant{held_by_cell(candidates), true};
    if (!cards_.empty()) {
      note_company(reading);
      if (!told.empty()) tell("");
      return;
    }
    if (SteadyClock::now() > deadline) {
      throw LackingHost(HostLack{.reason = "the cell waited too long for " + occupant.description,
                                 .advice = occupant.is_cell ? advice_for_cells : advice_for_programs,
                                 .may_retry = false});
    }
    const auto* way_out = occupant.is_cell ? "" : "; --share-cards runs the tests beside it";
    if (const auto words = "waiting for " + occupant.description + way_out; std::exchange(told, words) != words)
      tell(words);
    if (!sleep_for(Milliseconds(500), stop)) throw std::runtime_error("stopped while waiting for a card");
  }
}

std::vector<Card> HeldCards::candidates_in(const DriverInfo& driver, const Demand& demand, Arch gpu) const {
  auto problem = formatted("an {} card of {} has vanished", gpu.name(), settings_.name);
  std::vector<Card> candidates;
  for (const auto& card : driver.cards) {
    if (card.capability != gpu || (demand.gpus.count > 1 && is_mig_instance(card))) continue;
    if (const auto reason = monitor_.health().reason_against(card.uuid); reason.empty()) {
      candidates.push_back(card);
    } else {
      problem = formatted("card {} of {} is quarantined: {}", card.uuid, settings_.name, reason);
    }
  }
  if (std::ssize(candidates) < demand.gpus.count) throw std::runtime_error(problem);
  if (!version_starts_with(driver.version, demand.driver))
    throw std::runtime_error("the driver has changed to " + driver.version);
  return candidates;
}

/// The caller has the card's lock.
std::optional<HeldCards::Occupant> HeldCards::program_on(const Card& card, const DriverReading& reading,
                                                         const std::stop_token& stop) {
  const auto used_by = [&](const std::string& who) {
    return Occupant{formatted("card {} of {}, which another program is using: {}", card.uuid, settings_.name, who)};
  };
  const auto rivals = shortened(join(reading.conditions.at(card.uuid).users.rivals, ", "), 200);
  if (!rivals.empty() && !settings_.cards.shares_cards) return used_by(rivals);
  if (!monitor_.health().needs_canary(card.uuid)) return std::nullopt;
  const auto canary = monitor_.health().prove(card.uuid, stop);
  if (canary.state == CanaryState::not_set_up) throw LackingHost(canary.lack());
  if (canary.state != CanaryState::busy) return std::nullopt;
  return used_by(rivals.empty() ? "the driver does not name it, but " + canary.reason : rivals);
}

/// Takes all `count` cards or none, and returns what to wait for.
HeldCards::Occupant HeldCards::try_to_take(const std::vector<Card>& candidates, const DriverReading& reading,
                                           std::size_t count, const std::stop_token& stop) {
  Occupant occupant{"a healthy card", true};
  for (const auto& card : candidates) {
    auto lock = try_lock_file(card_lock_path(card.uuid));
    if (!lock) {
      occupant = {held_by_cell({card}), true};
    } else if (auto program = program_on(card, reading, stop)) {
      occupant = std::move(*program);
    } else if (monitor_.health().reason_against(card.uuid).empty()) {
      cards_.push_back(card);
      locks_.push_back(std::move(*lock));
    }
    if (cards_.size() == count) return {};
  }
  cards_.clear();
  locks_.clear();
  return occupant;
}

void HeldCards::note_company(const DriverReading& reading) {
  for (const auto& card : cards_) {
    if (!reading.conditions.contains(card.uuid)) continue;
    const auto& users = reading.conditions.at(card.uuid).users;
    if (users.has_bystanders || !users.rivals.empty()) have_had_company_ = true;
  }
}

std::string HeldCards::examine(const std::vector<CardEvent>& events, bool has_failed, const std::stop_token& stop) {
  auto& health = monitor_.health();
  std::string finding;
  for (const auto& event : events) {
    if (event.blame == Blame::hardware) health.quarantine(event.uuid, "the driver reported " + event.description);
    if (event.blame == Blame::contained)
      finding = formatted("card {} of {} had {}", event.uuid, settings_.name, event.description);
    if (event.blame != Blame::unwatched) has_failed = true;
  }
  if (has_failed) {
    for (const auto& card : cards_) health.doubt(card.uuid);
  }
  const auto reading = monitor_.look_at_driver();
  note_company(reading);
  for (const auto& card : cards_) {
    if (!contains(reading.info.cards, card)) {
      const auto detail = reading.info.problem.empty() ? "" : ": " + reading.info.problem;
      finding = formatted("card {} of {} vanished during the tests{}", card.uuid, settings_.name, detail);
      health.quarantine(card.uuid, "it vanished during tests" + detail);
      continue;
    }
    if (health.reason_against(card.uuid).empty() && health.needs_canary(card.uuid)) {
      const auto canary = health.prove(card.uuid, stop);
      if (canary.state == CanaryState::not_set_up) throw LackingHost(canary.lack());
    }
    if (const auto reason = health.reason_against(card.uuid); !reason.empty())
      finding = formatted("card {} of {} failed during the tests: {}", card.uuid, settings_.name, reason);
  }
  return finding;
}

}  // namespace archgrid
