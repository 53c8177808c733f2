#pragma once

#include <mutex>
#include "agent/cards/card_health.hpp"
#include "agent/inventory/toolkit_search.hpp"
#include "agent/settings.hpp"

namespace archgrid {

/// Knows what this host has now, and in what health. Safe for many threads.
class HostMonitor {
 public:
  explicit HostMonitor(const AgentSettings& settings);

  DriverReading look_at_driver();

  /// Looks at the toolkits and the disks again. Asking the driver takes a process, and wakes every card, so a reading
  /// of at most `driver_age` will do.
  Inventory take_inventory(Milliseconds driver_age);

  /// Runs the canary on each free card that is due for one. Throws on `stop`.
  void prove_cards(Milliseconds driver_age, const std::stop_token& stop);

  CardHealth& health() { return health_; }

 private:
  DriverReading recent_reading(Milliseconds age);

  const AgentSettings& settings_;
  std::mutex mutex_;
  ToolkitFinder toolkits_;
  CardHealth health_;
  DriverReading last_reading_;
  std::optional<SteadyClock::time_point> last_read_at_;
};

/// All of an inventory but the cards and the toolkits.
Inventory inventory_of_settings(const AgentSettings& settings);

}  // namespace archgrid
