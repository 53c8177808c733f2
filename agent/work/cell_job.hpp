#pragma once

#include "agent/host_monitor.hpp"
#include "agent/spool/spool_entry.hpp"
#include "agent/work/workload.hpp"

namespace archgrid {

/// What the cells of one agent share.
struct Workshop {
  const AgentSettings& settings;
  HostMonitor& monitor;
  std::stop_token drain;
  std::atomic<std::int64_t> work_bytes = 0;  // in all their folders
};

/// Builds and tests the entry's cell, and writes each phase's log and report there. A fault of the host is reported as
/// `error`, never thrown. On `stop` the steps are killed, and the cell is handed back.
void work_on_cell(Workshop& workshop, SpoolEntry& entry, const Workload::OnCards& on_cards,
                  const std::stop_token& stop);

}  // namespace archgrid
