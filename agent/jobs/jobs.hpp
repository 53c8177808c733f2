#pragma once

#include "agent/jobs/job_context.hpp"
#include "agent/jobs/turns.hpp"
#include "agent/spool/spool_entry.hpp"

namespace archgrid {

/// Does the phases that the entry has no result of, and writes their logs and results there. A fault of the host is an
/// `error`, and is never thrown. On `stop` the steps are killed, and the cell is handed back.
void do_job(JobContext& context, SpoolEntry& entry, Turns::Seat& seat, const std::stop_token& stop);

}  // namespace archgrid
