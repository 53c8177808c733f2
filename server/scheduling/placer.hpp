#pragma once

#include "core/placement/placement.hpp"
#include "server/scheduling/presence.hpp"

namespace archgrid {

class Connection;

/// Remembers the hosts, and what they can do about each demand, for as long as none of them changes.
class Placer {
 public:
  /// Call it before the others, in each write.
  void refresh(Connection& connection, const Presence& presence, const std::string& local_host);

  const std::vector<Host>& hosts() const { return hosts_; }

  /// Grows whenever a placement may have changed.
  std::int64_t epoch() const { return epoch_; }

  /// Valid until the next call.
  const Placement& place(const PlacementRequest& request);

 private:
  void forget_placements();

  std::int64_t epoch_ = 0;
  std::optional<std::int64_t> revision_;
  std::vector<Host> hosts_;
  std::map<PlacementRequest, Placement> placements_;
};

}  // namespace archgrid
