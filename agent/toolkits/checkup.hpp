#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "agent/inventory/host_tools.hpp"
#include "core/base/names.hpp"
#include "core/model/inventory.hpp"

namespace archgrid {

ARCHGRID_ENUM(FindingKind, broken, missing, warning);

struct Finding {
  FindingKind kind = FindingKind::warning;
  std::string message;
  std::string fix;  // a shell command; empty where there is no single one
};

ARCHGRID_DECLARE_JSON(Finding);

/// What is broken, what `builtin:kernels` lacks, and which toolkits do not suit the driver or GCC, in that order.
std::vector<Finding> check_host(const DriverInfo& driver, const std::vector<Toolkit>& toolkits,
                                const std::vector<HostTool>& tools);

}  // namespace archgrid
