#pragma once

#include "server/base/settings.hpp"
#include "server/scheduling/changes.hpp"
#include "server/scheduling/fair_share.hpp"
#include "server/scheduling/measuring.hpp"
#include "server/scheduling/placer.hpp"
#include "server/scheduling/queue_log.hpp"
#include "server/scheduling/reservations.hpp"
#include "server/store/artifact_files.hpp"
#include "server/store/database.hpp"
#include "server/store/output_files.hpp"

namespace archgrid {

/// What the server knows of its queue and its hosts, beside the database.
struct Scheduler {
  const ServerSettings& settings;
  Database& database;
  ArtifactFiles artifacts{settings.data / "artifacts", settings.artifact_bytes};
  OutputFiles outputs{settings.data / "outputs", settings.output_bytes};
  Presence hosts{settings.lease};
  Presence claims{settings.lease};
  Changes changes;

  // Used only within a write.
  using TimesByCell = std::map<std::int64_t, SteadyClock::time_point>;
  std::map<std::int64_t, TimesByCell> blocked_since;  // by run, and by a queued group's first cell
  QueueLog queue_log;
  std::optional<QueueLog::Bookmark> swept_up_to;
  std::map<std::string, QueueLog::Bookmark> nothing_fits_up_to;  // by host
  Reservations reservations;
  FairShare fair_share;
  Placer placer;
  Measuring measuring;
  SteadyClock::time_point last_sweep = SteadyClock::now();
};

}  // namespace archgrid
