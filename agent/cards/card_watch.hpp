#pragma once

#include <functional>
#include <thread>
#include "agent/cards/card_event.hpp"
#include "core/model/inventory.hpp"

namespace archgrid {

/// Listens to the driver's events for some cards, from a child process.
class CardWatch {
 public:
  /// Returns once it is listening, or has found that it cannot. `on_hardware_fault` is called from another thread.
  CardWatch(const std::vector<Card>& cards, std::function<void()> on_hardware_fault);

  /// Each distinct event so far.
  std::vector<CardEvent> finish();

 private:
  std::vector<CardEvent> events_;
  std::jthread listener_;
};

}  // namespace archgrid
