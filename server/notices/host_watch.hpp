#pragma once

#include "core/model/notice.hpp"
#include "server/scheduling/scheduler.hpp"

namespace archgrid {

/// Tells when an active host, or one of its cards, drops out or comes back. For one thread.
class HostWatch {
 public:
  explicit HostWatch(Scheduler& scheduler) : scheduler_(scheduler) {}

  /// Call about once a second.
  void look();

 private:
  /// By a trouble's key.
  struct Findings {
    std::map<std::string, Notice> troubles;
    std::map<std::string, std::string> recoveries;  // their titles
  };

  void look_at(const Host& host, Findings& findings);

  Scheduler& scheduler_;
  std::map<std::string, SteadyClock::time_point> offline_since_;  // by host
};

}  // namespace archgrid
