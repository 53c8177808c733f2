#include "agent/cards/held_cards.hpp"

#include "agent/cards/card_locks.hpp"
#include "core/base/format.hpp"
#include "core/base/version.hpp"

namespace archgrid {
namespace {

constexpr auto held_by_archgrid = "waiting for a card that another cell is using";

}  // namespace

HeldCards::HeldCards(const AgentSettings& settings, HostMonitor& monitor, const Demand& demand, Arch gpu,
                     const Tell& tell, const std::stop_token& stop)
    : settings_(settings), monitor_(monitor) {
  PlaceInLine place;
  for (std::string told; true;) {
    const auto reading = monitor_.look_at_driver();
    const auto candidates = candidates_in(reading.info, demand, gpu);
    driver_version_ = reading.info.version;
    const auto obstacle =
        place.advance(candidates) ? try_to_take(candidates, reading, demand.gpus.count, stop) : held_by_archgrid;
    if (std::exchange(told, obstacle) != obstacle) tell(obstacle);
    if (!cards_.empty()) return;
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

/// Takes all `count` cards or none, and returns what to wait for.
std::string HeldCards::try_to_take(const std::vector<Card>& candidates, const DriverReading& reading, std::size_t count,
                                   const std::stop_token& stop) {
  auto& health = monitor_.health();
  std::string obstacle;
  for (const auto& card : candidates) {
    auto lock = try_lock_file(card_lock_path(card.uuid));
    if (!lock) {
      obstacle = held_by_archgrid;
    } else if ((reading.conditions.at(card.uuid).is_in_use && !settings_.cards.shares_cards) ||
               (health.needs_canary(card.uuid) && health.prove(card.uuid, stop).state == CanaryState::busy)) {
      obstacle = formatted("waiting for card {} of {}, which another program is using", card.uuid, settings_.name);
    } else if (health.reason_against(card.uuid).empty()) {
      cards_.push_back(card);
      locks_.push_back(std::move(*lock));
    }
    if (cards_.size() == count) return {};
  }
  cards_.clear();
  locks_.clear();
  return obstacle;
}

std::string HeldCards::examine(const std::vector<CardEvent>& events, bool has_failed,
                               const std::stop_token& stop) const {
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
  for (const auto& card : cards_) {
    if (!contains(reading.info.cards, card)) {
      const auto detail = reading.info.problem.empty() ? "" : ": " + reading.info.problem;
      finding = formatted("card {} of {} vanished during the tests{}", card.uuid, settings_.name, detail);
      health.quarantine(card.uuid, "it vanished during tests" + detail);
      continue;
    }
    if (health.reason_against(card.uuid).empty() && health.needs_canary(card.uuid)) health.prove(card.uuid, stop);
    if (const auto reason = health.reason_against(card.uuid); !reason.empty())
      finding = formatted("card {} of {} failed during the tests: {}", card.uuid, settings_.name, reason);
  }
  return finding;
}

}  // namespace archgrid
