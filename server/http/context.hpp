#pragma once

#include "server/access/authenticator.hpp"
#include "server/scheduling/scheduler.hpp"
#include "server/store/database.hpp"

namespace archgrid {

/// All that a handler can reach.
struct Context {
  explicit Context(ServerSettings server_settings) : settings(std::move(server_settings)) {}

  const ServerSettings settings;
  Database database{settings.data};
  Authenticator authenticator{settings, database};
  Scheduler scheduler{settings, database};
  std::atomic<std::int64_t> open_connections = 0;
  std::array<std::atomic<std::int64_t>, 6> responses{};  // by the first digit of their status
};

}  // namespace archgrid
