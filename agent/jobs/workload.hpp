#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <stop_token>
#include <thread>

#include "agent/jobs/turns.hpp"

namespace archgrid {

/// The cells that an agent is working on, each in a thread. For one thread.
class Workload {
 public:
  using Work = std::function<void(const std::stop_token&, Turns::Seat&)>;

  explicit Workload(Turns& turns) : turns_(turns) {}

  /// `gpu` is the capability that the job will use. Its end wakes the turns.
  void start(const std::optional<Arch>& gpu, Work work);

  std::size_t size();
  bool is_empty() { return size() == 0; }

 private:
  struct Worker {
    std::optional<Turns::Seat> seat;
    std::atomic<bool> has_ended = false;
    std::jthread thread;
  };

  Turns& turns_;
  std::list<Worker> workers_;
};

}  // namespace archgrid
