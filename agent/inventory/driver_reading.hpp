#pragma once

#include <map>
#include <optional>

#include "agent/inventory/card_users.hpp"
#include "core/model/inventory.hpp"

namespace archgrid {

/// What changes too often to be part of the inventory.
struct CardCondition {
  CardUsers users;
  std::optional<std::int64_t> uncorrected_ecc_errors;  // since the driver was loaded
};

struct DriverReading {
  DriverInfo info;
  std::map<std::string, CardCondition> conditions;  // by UUID
  bool names_unknown_card = false;                  // CUDA_VISIBLE_DEVICES does
};

ARCHGRID_DECLARE_JSON(CardUsers);
ARCHGRID_DECLARE_JSON(CardCondition);
ARCHGRID_DECLARE_JSON(DriverReading);

/// Loads NVML into this process: use read_driver() instead.
DriverReading read_driver_in_this_process();

/// Of a driver that has told nothing. A card counts only if CUDA_VISIBLE_DEVICES leaves any.
DriverReading failed_reading(const std::string& problem, bool has_card);

}  // namespace archgrid
