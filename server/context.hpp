#pragma once

#include <map>
#include <string>

#include "server/access/login_limiter.hpp"
#include "server/github/oidc.hpp"
#include "server/scheduling/changes.hpp"
#include "server/scheduling/fair_share.hpp"
#include "server/scheduling/placer.hpp"
#include "server/scheduling/presence.hpp"
#include "server/settings.hpp"
#include "server/store/artifact_files.hpp"
#include "server/store/database.hpp"

namespace archgrid {

/// The state that scheduling, the API and the pages share.
struct Context {
  explicit Context(ServerSettings server_settings) : settings(std::move(server_settings)) {}

  const ServerSettings settings;
  Database database{settings.data};
  ArtifactFiles artifacts{settings.data / "artifacts", settings.artifact_bytes};
  Presence hosts{settings.lease};
  Presence claims{settings.lease};
  Changes changes;
  LoginLimiter logins;
  OidcVerifier oidc;
  std::atomic<std::int64_t> open_connections = 0;
  std::array<std::atomic<std::int64_t>, 6> responses{};  // by the first digit of their status
  std::string process_token;                             // for `archgrid run`: has every role, and is never stored

  // Used only within a write.
  std::map<std::int64_t, SteadyClock::time_point> blocked_since;  // by a queued group's first cell
  FairShare fair_share;
  Placer placer;
  SteadyClock::time_point last_sweep = SteadyClock::now();
};

}  // namespace archgrid
