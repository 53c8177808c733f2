#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "core/base/waiting.hpp"

namespace archgrid {

/// Keeps a cell for the host that has its objects, but only while that host waits for work, and only for a moment.
class Reservations {
 public:
  /// The host has nothing to do, and its claim waits for so long.
  void note_idle(const std::string& host, Milliseconds patience) { idle_until_[host] = SteadyClock::now() + patience; }
  void note_busy(const std::string& host) { idle_until_.erase(host); }

  /// Whether other hosts are to leave the cell to this one. A cell is reserved only once.
  bool reserve(std::int64_t cell_id, const std::string& host);

  /// Call it when a host has taken a cell. Whether other hosts should look again, as they have left cells to it.
  bool release(std::int64_t cell_id, const std::string& host);

  /// Ends the reservations that are a second old, and says whether there were any. Their hosts count as gone.
  bool expire();

 private:
  struct Reservation {
    std::string host;
    SteadyClock::time_point since;
    bool has_expired = false;
  };

  std::map<std::string, SteadyClock::time_point> idle_until_;
  std::map<std::int64_t, Reservation> by_cell_;
};

}  // namespace archgrid
