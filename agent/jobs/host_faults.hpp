#pragma once

#include "agent/base/settings.hpp"
#include "agent/folders/disk_budget.hpp"
#include "core/model/outcome.hpp"

namespace archgrid {

/// What has befallen a host while a phase ran.
struct HostTrouble {
  DiskExcess disk_excess = DiskExcess::none;
  bool was_stopped = false;       // the agent
  bool has_lacked_space = false;  // by a step's own word
};

/// What to tell the server in place of a phase's own ending, if the host may have caused that.
std::optional<AttemptResult> host_fault_behind(const Outcome& ending, const HostTrouble& trouble,
                                               const AgentSettings& settings);

}  // namespace archgrid
