#pragma once

#include <mutex>

#include "agent/base/settings.hpp"
#include "agent/cards/card_health.hpp"
#include "agent/inventory/compiler_search.hpp"
#include "agent/inventory/toolkit_search.hpp"

namespace archgrid {

/// Knows what this host has now, and in what health. Safe for many threads.
class HostMonitor {
 public:
  explicit HostMonitor(const AgentSettings& settings);

  DriverReading look_at_driver();

  /// Asks the driver and searches for toolkits, unless it has within `age`: each costs more than a small cell.
  Inventory take_inventory(Milliseconds age);

  std::optional<Compiler> recall_compiler(const fs::path& path);

  /// Runs the canary on each free card that is due for one. Throws on `stop`.
  void prove_cards(Milliseconds age, const std::stop_token& stop);

  CardHealth& health() { return health_; }

 private:
  DriverReading recent_reading(Milliseconds age);

  const AgentSettings& settings_;
  std::mutex mutex_;
  ToolkitFinder toolkits_;
  CompilerFinder compilers_;
  std::vector<Compiler> last_compilers_;
  std::optional<SteadyClock::time_point> compilers_found_at_;
  CardHealth health_;
  DriverReading last_reading_;
  std::optional<SteadyClock::time_point> last_read_at_;
};

/// All of an inventory but the cards, the toolkits and the compilers.
Inventory inventory_of_settings(const AgentSettings& settings);

}  // namespace archgrid
