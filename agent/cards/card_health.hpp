#pragma once

#include <map>
#include <mutex>
#include "agent/cards/canary.hpp"
#include "agent/inventory/driver_reading.hpp"
#include "core/base/waiting.hpp"

namespace archgrid {

/// Which cards have been proven, and which are in quarantine. A new agent proves every card, so nothing is stored.
/// Safe for many threads.
class CardHealth {
 public:
  explicit CardHealth(Milliseconds canary_interval) : canary_interval_(canary_interval) {}

  /// A proof ends with its card or its driver, and a new uncorrected ECC error starts a quarantine.
  void take_in(const DriverReading& reading);

  /// Its first canary is due after the interval, or as soon as it answers again after it has vanished.
  void quarantine(const std::string& uuid, const std::string& reason);

  /// An admin's word counts as proof.
  void lift(const Strings& quarantine_ids);

  /// Ends the card's proof.
  void doubt(const std::string& uuid);

  bool needs_canary(const std::string& uuid) const;

  /// The caller must hold the card. A pass ends its quarantine, and a failure starts one.
  CanaryResult prove(const std::string& uuid, const std::stop_token& stop);

  /// Whether the driver listed the card's last canary, so that a process which it does not list has not used the card.
  bool lists_processes(const std::string& uuid) const;

  std::vector<Quarantine> quarantines() const;

  /// Empty unless it is in quarantine.
  std::string reason_against(const std::string& uuid) const;

 private:
  struct Record {
    std::optional<Quarantine> quarantine;
    std::optional<SteadyClock::time_point> canary_due = SteadyClock::time_point::min();  // never, once it is proven
    std::optional<std::int64_t> uncorrected_ecc_errors;
    bool lists_processes = false;
  };

  void start_quarantine(const std::string& uuid, const std::string& reason);

  Milliseconds canary_interval_;
  mutable std::mutex mutex_;
  std::string driver_version_;
  std::map<std::string, Record> cards_;  // by UUID
};

}  // namespace archgrid
