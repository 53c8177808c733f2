#include "agent/cards/host_monitor.hpp"

#include "agent/cards/card_locks.hpp"
#include "agent/folders/disk_budget.hpp"
#include "agent/inventory/container_runtime.hpp"
#include "agent/inventory/driver_probe.hpp"
#include "agent/inventory/platform.hpp"
#include "core/matrix/bundled.hpp"

namespace archgrid {

HostMonitor::HostMonitor(const AgentSettings& settings)
    : settings_(settings), toolkits_(settings.toolkit_paths), health_(settings.cards.canary_interval) {}

DriverReading HostMonitor::look_at_driver() {
  const std::lock_guard lock(mutex_);  // so that readings are taken in as they were made
  last_reading_ = read_driver();
  last_read_at_ = SteadyClock::now();
  health_.take_in(last_reading_);
  return last_reading_;
}

DriverReading HostMonitor::recent_reading(Milliseconds age) {
  if (const std::lock_guard lock(mutex_); last_read_at_ && SteadyClock::now() - *last_read_at_ < age)
    return last_reading_;
  return look_at_driver();
}

void HostMonitor::prove_cards(Milliseconds age, const std::stop_token& stop) {
  const auto reading = recent_reading(age);
  for (const auto& [uuid, condition] : reading.conditions) {
    // Even the canary takes memory that another program may be counting on.
    if (!health_.needs_canary(uuid) || (!condition.users.rivals.empty() && !settings_.cards.shares_cards)) continue;
    if (const auto lock = try_lock_file(card_lock_path(uuid))) health_.prove(uuid, stop);
  }
}

Inventory HostMonitor::take_inventory(Milliseconds age) {
  auto inventory = inventory_of_settings(settings_);
  inventory.driver = recent_reading(age).info;
  inventory.quarantines = health_.quarantines();
  const std::lock_guard lock(mutex_);
  inventory.toolkits = toolkits_.find_recent(age);
  if (!compilers_found_at_ || SteadyClock::now() - *compilers_found_at_ >= age) {
    last_compilers_ = compilers_.find();
    compilers_found_at_ = SteadyClock::now();
  }
  inventory.compilers = last_compilers_;
  return inventory;
}

std::optional<Compiler> HostMonitor::recall_compiler(const fs::path& path) {
  const std::lock_guard lock(mutex_);
  return compilers_.recall(path);
}

Inventory inventory_of_settings(const AgentSettings& settings) {
  Inventory inventory{.allowed_repositories = settings.sources.allowed_repositories,
                      .allows_forks = settings.sources.allows_forks,
                      .problem = disk_problem(settings),
                      .work_root = fs::weakly_canonical(settings.work_root / "x").parent_path(),
                      .carried_builds = settings.sources.carried_builds,
                      .platform = platform_of_steps(settings.steps),
                      .can_rehearse = true,
                      .can_set_up = true,
                      .can_measure = true,
                      .allowed_images = settings.images.allowed};
  if (const auto runtime = find_container_runtime(settings.images)) inventory.container_runtime = runtime->kind;
  for (const auto& label : settings.labels) inventory.labels.push_back(lowercase(label));
  for (const auto& [name, suite] : bundled_suites()) inventory.suites[name] = suite.digest;
  return inventory;
}

}  // namespace archgrid
