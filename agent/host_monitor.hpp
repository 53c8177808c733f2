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

  /// Looks at the driver, the toolkits and the disks again.
  Inventory take_inventory();

  /// The same, but first runs the canary on each free card that is due for one. Throws on `stop`.
  Inventory prove_cards_and_take_inventory(const std::stop_token& stop);

  CardHealth& health() { return health_; }

 private:
  Inventory inventory_with(DriverReport driver);

  const AgentSettings& settings_;
  std::mutex mutex_;
  ToolkitFinder toolkits_;
  CardHealth health_;
};

/// All of an inventory but the cards and the toolkits.
Inventory inventory_of_settings(const AgentSettings& settings);

}  // namespace archgrid
