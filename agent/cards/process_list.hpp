#pragma once

#include "agent/inventory/card_users.hpp"
#include "agent/inventory/nvml.hpp"
#include "core/base/waiting.hpp"
#include "core/witness/testimony.hpp"

namespace archgrid {

/// Counts the processes that come to use some cards. A CUDA program shows for a tenth of a second at least.
class ProcessCensus {
 public:
  /// Those that are there already do not count. One that does not descend from `agent` is a stranger.
  ProcessCensus(const Nvml& nvml, const Strings& uuids, unsigned agent);

  void look();
  ListedUse result() const;

 private:
  ProcessIds list();

  const Nvml& nvml_;
  std::vector<NvmlDevice> cards_;
  unsigned agent_;
  bool has_stranger_ = false;
  ProcessIds earlier_;
  ProcessIds seen_;
  std::string doubt_;
  SteadyClock::time_point last_look_;
};

}  // namespace archgrid
