#pragma once

#include <functional>
#include <thread>
#include "agent/cards/card_event.hpp"
#include "core/model/gpu_work.hpp"
#include "core/model/inventory.hpp"
#include "core/witness/testimony.hpp"

namespace archgrid {

/// Listens to the driver's events for some cards, from a child process.
class CardWatch {
 public:
  /// Returns once it is listening, or has found that it cannot. `on_hardware_fault` is called from another thread.
  CardWatch(const std::vector<Card>& cards, std::function<void()> on_hardware_fault);

  /// Tells it to end, which takes some tens of milliseconds.
  void stop() { listener_.request_stop(); }

  /// Each distinct event so far.
  std::vector<CardEvent> finish();

  /// After `finish`.
  const ListedUse& use() const { return use_; }

 private:
  std::vector<CardEvent> events_;
  ListedUse use_{.doubt = "the driver's list of processes could not be watched"};
  std::jthread listener_;
};

}  // namespace archgrid
