#pragma once

#include "agent/launchers/node_job.hpp"
#include "agent/launchers/slurm_queue.hpp"

namespace archgrid {

/// Passes on the log of a job that has been submitted, from its start, and what it waits for, until it has ended. On
/// the channel's `stop`, or if Slurm requeues the job, it is cancelled. What Slurm does to a job is never the code's
/// fault.
PhaseResult watch_job(SlurmQueue& queue, const fs::path& folder, const PhaseChannel& channel);

}  // namespace archgrid
