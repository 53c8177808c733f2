#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <set>

#include "core/base/waiting.hpp"

namespace archgrid {

/// The runs in which cells were queued lately. With it, whoever has looked at the whole queue need not do so again.
class QueueLog {
 public:
  /// All else that decides what becomes of a queued cell.
  struct Epoch {
    std::int64_t of_hosts = 0;
    std::int64_t of_other_processes = 0;

    bool operator==(const Epoch&) const = default;
  };

  /// How far someone has looked.
  struct Bookmark {
    Epoch epoch;
    std::int64_t position = 0;
    SteadyClock::time_point last_whole_look;
  };

  void add(std::int64_t run_id);

  /// For someone who is about to look at the whole queue.
  Bookmark bookmark(const Epoch& epoch) const { return {epoch, end_, SteadyClock::now()}; }

  /// The runs that are new to the bookmark, which moves on. Nothing if it is time to look at the whole queue again.
  std::optional<std::set<std::int64_t>> catch_up(Bookmark& bookmark, const Epoch& epoch) const;

 private:
  std::deque<std::int64_t> run_ids_;
  std::int64_t end_ = 0;  // the position after the last
};

}  // namespace archgrid
