#pragma once

#include <vector>

#include "agent/base/settings.hpp"
#include "agent/inventory/driver_reading.hpp"
#include "agent/toolkits/checkup.hpp"

namespace archgrid {

/// What tests would meet on each card: other programs, a failed canary, and a compute-sanitizer that does not work. It
/// runs a kernel on those that are free.
std::vector<Finding> check_cards(const AgentSettings& settings, const DriverReading& reading,
                                 const std::vector<Toolkit>& toolkits);

}  // namespace archgrid
