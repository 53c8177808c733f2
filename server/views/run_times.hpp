#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/json_fwd.hpp"

namespace archgrid {

class Connection;

/// From the start of a run.
struct TimeSpan {
  std::int64_t start_ms = 0;
  std::int64_t end_ms = 0;
};

/// When a host was at one kind of work. Time in which several cells were at it counts once.
struct BusyTime {
  std::int64_t total_ms = 0;
  std::vector<TimeSpan> spans;  // in order, and apart
};

struct HostTime {
  std::string host;
  std::int64_t end_ms = 0;    // of its last work for the run
  std::int64_t queue_ms = 0;  // before that, while it did nothing for the run
  BusyTime build;
  BusyTime card;  // tests that were given a card; the server does not see them wait for it on the host
  BusyTime tests_without_card;
};

struct RunTimes {
  std::vector<HostTime> hosts;  // by name
};
ARCHGRID_DECLARE_OUTPUT_JSON(RunTimes);

/// From the attempts that have ended, by the server's clock. Refuses an unknown run with 404.
RunTimes run_times(Connection& connection, std::int64_t run_id);

}  // namespace archgrid
