#pragma once

#include <string_view>
#include "agent/inventory/driver_reading.hpp"

namespace archgrid {

struct CardReading {
  std::int64_t index = 0;  // in PCI order; MIG instances have their card's
  Card card;               // as far as it answered
  CardCondition condition;
  std::string problem;
  std::string older_name;  // of a MIG instance: MIG-GPU-uuid/gi/ci
};

struct VisibleCards {
  std::vector<CardReading> cards;
  bool is_cut_short = false;
};

/// Applies a value of CUDA_VISIBLE_DEVICES. As in CUDA, an entry that names no card, or more than one, ends the list.
/// A card that MIG has split stands for all its instances.
VisibleCards visible_cards(const std::vector<CardReading>& cards, std::string_view selection);

}  // namespace archgrid
