#pragma once

#include <cstdint>

#include "core/model/messages.hpp"
#include "server/access/caller.hpp"
#include "server/scheduling/scheduler.hpp"

namespace archgrid {

/// Expands the request's matrix and queues its cells. Returns the run's id.
/// `rule_key` is that of the entry of --repositories which asks for it, if one does.
std::int64_t start_run(Scheduler& scheduler, const Caller& caller, RunRequest request,
                       const std::string& rule_key = {});

/// A new run of the same source, matrix and selection.
std::int64_t rerun(Scheduler& scheduler, const Caller& caller, std::int64_t run_id, const std::string& request_id);

/// Cells that have ended keep their results.
void cancel_run(Scheduler& scheduler, std::int64_t run_id);

/// Refuses with 403 one repository's caller for another's run of a bundled suite, although both have it in scope.
void require_right_to_cancel(Scheduler& scheduler, const Caller& caller, std::int64_t run_id);

}  // namespace archgrid
