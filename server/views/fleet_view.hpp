#pragma once

#include "core/base/json_fwd.hpp"
#include "core/model/host.hpp"
#include "server/access/caller.hpp"
#include "server/views/paging.hpp"

namespace archgrid {

class Connection;

struct FleetWork {
  std::string host;
  std::int64_t run_id = 0;
  std::int64_t cell_id = 0;
  Values values;
  Phase phase = Phase::build;
  std::optional<std::int64_t> started_at_ms;
};

/// Queued cells that ask the same, by the first of them.
struct FleetWait {
  std::int64_t run_id = 0;
  std::int64_t first_cell_id = 0;
  Values values;
  std::int64_t cell_count = 0;
  std::string reason;
};

/// Combinations on a project's default grid that no host can run now, for one reason.
struct FleetGap {
  Project project;
  std::string reason;
  std::vector<Values> combinations;
  std::int64_t latest_run_id = 0;  // of that grid; not in JSON
};

/// What the hosts are doing.
struct FleetView {
  std::vector<FleetWork> work;
  std::vector<FleetWait> queue;
  std::vector<FleetGap> uncovered;
  NextOffset next_offset;
};

ARCHGRID_DECLARE_OUTPUT_JSON(FleetWork);
ARCHGRID_DECLARE_OUTPUT_JSON(FleetWait);
ARCHGRID_DECLARE_OUTPUT_JSON(FleetView);

/// `page` applies to each list. Only the caller's projects are in them.
FleetView fleet_view(Connection& connection, const Caller& caller, const std::vector<Host>& hosts, bool local,
                     const Page& page);

}  // namespace archgrid
