#include "agent/host_monitor.hpp"

#include "agent/inventory/driver_probe.hpp"
#include "core/base/release.hpp"
#include "core/matrix/bundled.hpp"

namespace archgrid {

HostMonitor::HostMonitor(const AgentSettings& settings, std::string agent_id)
    : toolkits_(settings.toolkit_paths),
      registration_{protocol_version, settings.name, std::move(agent_id), std::string(release_version())} {
  auto& inventory = registration_.inventory;
  for (const auto& label : settings.labels) inventory.labels.push_back(lowercase(label));
  inventory.allowed_repositories = settings.allowed_repositories;
  inventory.allows_forks = settings.allows_forks;
  for (const auto& [name, suite] : bundled_suites()) inventory.suites[name] = suite.digest;
}

Inventory HostMonitor::refresh(ApiClient& api) {
  const std::lock_guard lock(mutex_);
  auto inventory = registration_.inventory;
  inventory.driver = probe_driver();
  inventory.toolkits = toolkits_.find();
  if (is_registered_ && inventory == registration_.inventory) return inventory;
  is_registered_ = false;
  registration_.inventory = inventory;
  api.post("hosts", encode(registration_));
  is_registered_ = true;
  return inventory;
}

void HostMonitor::forget_registration() {
  const std::lock_guard lock(mutex_);
  is_registered_ = false;
}

}  // namespace archgrid
