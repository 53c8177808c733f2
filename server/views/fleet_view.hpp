#pragma once

#include "core/base/json_fwd.hpp"
#include "core/model/host.hpp"
#include "server/access/caller.hpp"
#include "server/views/paging.hpp"

namespace archgrid {

class Connection;

/// What the hosts are doing: `work`, `queue`, and `uncovered`, the combinations on the projects' default grids that no
/// host can run now, by reason. `page` applies to each list. Only the caller's projects are in them.
Json fleet_view(Connection& connection, const Caller& caller, const std::vector<Host>& hosts, bool local,
                const Page& page);

}  // namespace archgrid
