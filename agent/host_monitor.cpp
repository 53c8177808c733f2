#include "agent/host_monitor.hpp"

#include "agent/cards/card_locks.hpp"
#include "agent/inventory/driver_probe.hpp"
#include "agent/work/disk_budget.hpp"
#include "core/matrix/bundled.hpp"

namespace archgrid {

HostMonitor::HostMonitor(const AgentSettings& settings)
    : settings_(settings), toolkits_(settings.toolkit_paths), health_(settings.canary_interval) {}

DriverReading HostMonitor::look_at_driver() {
  const std::lock_guard lock(mutex_);  // so that readings are taken in as they were made
  auto reading = read_driver();
  health_.take_in(reading);
  return reading;
}

Inventory HostMonitor::take_inventory() { return inventory_with(look_at_driver().report); }

Inventory HostMonitor::prove_cards_and_take_inventory(const std::stop_token& stop) {
  auto reading = look_at_driver();
  for (const auto& [uuid, condition] : reading.conditions) {
    // Even the canary takes memory that another program may be counting on.
    if (!health_.needs_canary(uuid) || (condition.is_in_use && !settings_.shares_cards)) continue;
    if (const auto lock = try_lock_file(card_lock_path(uuid))) health_.prove(uuid, stop);
  }
  return inventory_with(std::move(reading.report));
}

Inventory HostMonitor::inventory_with(DriverReport driver) {
  Inventory inventory{.driver = std::move(driver),
                      .allowed_repositories = settings_.allowed_repositories,
                      .allows_forks = settings_.allows_forks,
                      .quarantines = health_.quarantines(),
                      .problem = full_disk_problem(settings_)};
  for (const auto& label : settings_.labels) inventory.labels.push_back(lowercase(label));
  for (const auto& [name, suite] : bundled_suites()) inventory.suites[name] = suite.digest;
  const std::lock_guard lock(mutex_);
  inventory.toolkits = toolkits_.find();
  return inventory;
}

}  // namespace archgrid
