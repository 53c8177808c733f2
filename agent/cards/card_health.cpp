#include "agent/cards/card_health.hpp"

#include <utility>

#include "core/base/digest.hpp"
#include "core/base/format.hpp"
#include "core/base/log.hpp"

namespace archgrid {
namespace {

constexpr auto at_once = SteadyClock::time_point::min();

}  // namespace

void CardHealth::take_in(const DriverReading& reading) {
  const std::lock_guard lock(mutex_);
  const bool has_new_driver = std::exchange(driver_version_, reading.info.version) != reading.info.version;
  for (auto& [uuid, record] : cards_) {
    if (has_new_driver || !reading.conditions.contains(uuid)) record.canary_due = at_once;
  }
  for (const auto& [uuid, condition] : reading.conditions) {
    const auto errors = condition.uncorrected_ecc_errors;
    const auto before = std::exchange(cards_[uuid].uncorrected_ecc_errors, errors);
    if (before && errors > before)
      start_quarantine(uuid, formatted("it had {}", counted(*errors - *before, "uncorrected ECC error")));
  }
}

void CardHealth::quarantine(const std::string& uuid, const std::string& reason) {
  const std::lock_guard lock(mutex_);
  start_quarantine(uuid, reason);
}

void CardHealth::start_quarantine(const std::string& uuid, const std::string& reason) {
  auto& record = cards_[uuid];
  record.canary_due = SteadyClock::now() + canary_interval_;
  if (record.quarantine) return;
  record.quarantine = {random_hex(8), uuid, reason};
  log_warning(formatted("card {} is quarantined: {}", uuid, reason));
}

void CardHealth::lift(const Strings& quarantine_ids) {
  const std::lock_guard lock(mutex_);
  for (auto& [uuid, record] : cards_) {
    if (!record.quarantine || !contains(quarantine_ids, record.quarantine->id)) continue;
    record.quarantine.reset();
    record.canary_due.reset();
  }
}

void CardHealth::doubt(const std::string& uuid) {
  const std::lock_guard lock(mutex_);
  if (auto& due = cards_[uuid].canary_due; !due) due = at_once;
}

bool CardHealth::needs_canary(const std::string& uuid) const {
  const std::lock_guard lock(mutex_);
  const auto due = cards_.contains(uuid) ? cards_.at(uuid).canary_due : at_once;
  return due && *due <= SteadyClock::now();
}

CanaryResult CardHealth::prove(const std::string& uuid, const std::stop_token& stop) {
  auto result = run_canary(uuid, stop);
  const std::lock_guard lock(mutex_);
  auto& record = cards_[uuid];
  if (result.state == CanaryState::passed) {
    record.lists_processes = result.was_listed;
    log_info(formatted("card {}: the canary passed", uuid));
    record.quarantine.reset();
    record.canary_due.reset();
  } else if (result.state == CanaryState::failed || record.quarantine) {
    start_quarantine(uuid, "its canary failed: " + result.reason);
  } else if (result.state == CanaryState::impossible) {
    log_warning(formatted("card {} is used without proof: {}", uuid, result.reason));
    record.canary_due.reset();
  }
  return result;
}

bool CardHealth::lists_processes(const std::string& uuid) const {
  const std::lock_guard lock(mutex_);
  return cards_.contains(uuid) && cards_.at(uuid).lists_processes;
}

std::vector<Quarantine> CardHealth::quarantines() const {
  const std::lock_guard lock(mutex_);
  std::vector<Quarantine> all;
  for (const auto& [uuid, record] : cards_) {
    if (record.quarantine) all.push_back(*record.quarantine);
  }
  return all;
}

std::string CardHealth::reason_against(const std::string& uuid) const {
  const auto all = quarantines();
  const auto found = std::ranges::find(all, uuid, &Quarantine::uuid);
  return found == all.end() ? "" : found->reason;
}

}  // namespace archgrid
