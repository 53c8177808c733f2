#pragma once

#include <optional>
#include <set>
#include <string>

#include "agent/inventory/nvml.hpp"
#include "core/base/strings.hpp"

namespace archgrid {

using ProcessIds = std::set<unsigned>;

/// Those that have the card open, for CUDA or anything else. Empty if the driver does not say.
std::optional<ProcessIds> processes_on(const Nvml& nvml, NvmlDevice card);

/// The other programs on a card.
struct CardUsers {
  Strings rivals;               // jobs that compute on it, each as "name (process ID)"
  bool has_bystanders = false;  // a desktop or an MPS server, which never leave, and can fault too
};
CardUsers users_of(const Nvml& nvml, NvmlDevice card);

/// "name (process ID)", or "process ID" for one that this process cannot see.
std::string describe_process(unsigned id);

}  // namespace archgrid
