#pragma once

#include "agent/launchers/launcher.hpp"
#include "agent/settings.hpp"
#include "agent/spool/spool_entry.hpp"
#include "agent/work/workload.hpp"

namespace archgrid {

/// What the cells of one agent share.
struct Workshop {
  const AgentSettings& settings;
  Launcher& launcher;
  std::stop_token drain;
  std::atomic<std::int64_t> work_bytes = 0;  // in all their folders
  std::mutex mirrors;                        // held to fetch into them or to trim them
};

/// Does the phases that the entry has no report of, and writes their logs and reports there. A fault of the host is
/// reported as `error`, never thrown. On `stop` the steps are killed, and the cell is handed back.
void work_on_cell(Workshop& workshop, SpoolEntry& entry, const Workload::OnCards& on_cards,
                  const std::stop_token& stop);

}  // namespace archgrid
