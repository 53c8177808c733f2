#pragma once

#include "agent/host_monitor.hpp"

namespace archgrid {

/// Claims cells from one server and works on them, one at a time.
class Agent {
 public:
  /// Throws InputError if another agent has the data folder.
  explicit Agent(AgentSettings settings);

  /// Tells the server what this host has. Throws ApiRefusal if the server refuses it for good, as for a bad token.
  void register_host(const std::stop_token& stop);

  /// Registers, then works until `drain`, which lets the present cell finish, or `stop`, which hands it back.
  void work(const std::stop_token& drain, const std::stop_token& stop);

 private:
  const AgentSettings settings_;
  Descriptor folder_lock_;
  std::string agent_id_;
  HostMonitor monitor_;
};

}  // namespace archgrid
