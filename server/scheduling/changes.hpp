#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>

namespace archgrid {

/// What a long poll can wait for.
enum class Topic : std::uint8_t { work, progress, leases };

/// Counts the changes of each topic. A poller reads the count before it looks, so that it misses none.
class Changes {
 public:
  std::uint64_t count(Topic topic) const { return counts_[static_cast<std::size_t>(topic)]; }

  void announce(Topic topic) {
    ++counts_[static_cast<std::size_t>(topic)];
    if (listener) listener(topic);
  }

  void announce_all() {
    for (const auto topic : {Topic::work, Topic::progress, Topic::leases}) announce(topic);
  }

  std::function<void(Topic)> listener;  // set before any thread starts

 private:
  std::array<std::atomic<std::uint64_t>, 3> counts_{};
};

}  // namespace archgrid
