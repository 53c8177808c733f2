#pragma once

#include "core/carry/bundle_report.hpp"
#include "server/access/caller.hpp"
#include "server/scheduling/scheduler.hpp"

namespace archgrid {

/// Stores the report as a contributed run that has ended, unless it is stored already. Returns the run's id.
std::int64_t accept_bundle_report(Scheduler& scheduler, const Caller& caller, const BundleReport& report);

/// Refuses any other run.
void remove_bundle_report(Scheduler& scheduler, const Caller& caller, std::int64_t run_id);

}  // namespace archgrid
