#pragma once

#include <map>
#include <vector>
#include "core/base/waiting.hpp"
#include "server/store/cells.hpp"

namespace archgrid {

/// Shares the hosts between projects, and within a project between its lanes. It counts only while they have work, so
/// nobody saves up or owes for long, and a restart loses nothing that matters.
class FairShare {
 public:
  /// Charges the running cells for the time since the last call.
  void update(const std::vector<RunUnderWay>& runs, SteadyClock::time_point now);

  /// Puts first who has the fewest cells running, and then who has had the least time. Call `update` before.
  void sort(std::vector<RunUnderWay>& runs) const;

  /// So that cells which end between two updates count too.
  void charge_for_start(const Lane& lane);

 private:
  struct Share {
    std::int64_t running = 0;
    SteadyClock::duration used{};

    auto operator<=>(const Share&) const = default;
  };

  template <typename Key>
  static std::map<Key, Share> carried_over(const std::map<Key, Share>& before,
                                           const std::map<Key, std::int64_t>& running, SteadyClock::duration elapsed);

  std::map<std::int64_t, Share> projects_;
  std::map<std::int64_t, std::map<std::string, Share>> lanes_;  // by project
  SteadyClock::time_point updated_;
};

}  // namespace archgrid
