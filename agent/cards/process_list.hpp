#pragma once

#include <optional>
#include <set>

#include "agent/inventory/nvml.hpp"
#include "core/base/waiting.hpp"
#include "core/witness/testimony.hpp"

namespace archgrid {

using ProcessIds = std::set<unsigned>;

/// Those that have the card open, for CUDA or anything else. Empty if the driver does not say.
std::optional<ProcessIds> processes_on(const Nvml& nvml, NvmlDevice card);

/// Counts the processes that come to use some cards. A CUDA program shows for a tenth of a second at least.
class ProcessCensus {
 public:
  /// Those that are there already do not count.
  ProcessCensus(const Nvml& nvml, const Strings& uuids);

  void look();
  ListedUse result() const;

 private:
  ProcessIds list();

  const Nvml& nvml_;
  std::vector<NvmlDevice> cards_;
  ProcessIds earlier_;
  ProcessIds seen_;
  std::string doubt_;
  SteadyClock::time_point last_look_;
};

}  // namespace archgrid
