#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <mutex>
#include <stop_token>
#include <thread>

#include "core/model/inventory.hpp"

namespace archgrid {

/// The cells that an agent is working on, each in a thread. One builds at a time, since a build takes every core, and
/// the next may start while the others are on their cards and a card is left for it. For one thread, but for `wake`.
class Workload {
 public:
  /// A job calls this, with how many cards it takes, when it goes on to them.
  using OnCards = std::function<void(int)>;

  /// `gpu` is the capability that the job will use.
  void start(const std::optional<Arch>& gpu, std::function<void(const std::stop_token&, const OnCards&)> work);

  std::size_t size();
  bool is_empty() { return size() == 0; }

  /// Nothing if no cell may start now. Else the capabilities that have no card left.
  std::optional<std::vector<Arch>> busy_capabilities(const Inventory& inventory);

  /// Requested by the next `wake`, which also comes when a job goes on to its cards or ends.
  std::stop_token next_change();
  void wake();

 private:
  struct Worker {
    std::optional<Arch> gpu;
    std::atomic<int> cards = 0;
    std::atomic<bool> has_ended = false;
    std::jthread thread;
  };

  std::mutex mutex_;
  std::stop_source change_;
  std::list<Worker> workers_;
};

}  // namespace archgrid
