#include "server/scheduling/queue_log.hpp"

#include <utility>

namespace archgrid {

void QueueLog::add(std::int64_t run_id) {
  constexpr std::size_t most_kept = 4096;
  if (run_ids_.size() == most_kept) run_ids_.pop_front();
  run_ids_.push_back(run_id);
  ++end_;
}

std::optional<std::set<std::int64_t>> QueueLog::catch_up(Bookmark& bookmark, const Epoch& epoch) const {
  // A bookmark may rest on a write that was never committed.
  constexpr std::chrono::minutes longest_trust(1);
  const auto count = end_ - std::exchange(bookmark.position, end_);
  if (bookmark.epoch != epoch || count > std::ssize(run_ids_) ||
      SteadyClock::now() - bookmark.last_whole_look > longest_trust)
    return std::nullopt;
  return std::set(run_ids_.end() - count, run_ids_.end());
}

}  // namespace archgrid
