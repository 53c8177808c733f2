#include "agent/launchers/slurm_queue.hpp"

#include <re2/re2.h>
#include <unistd.h>

#include "core/base/format.hpp"
#include "core/base/log.hpp"
#include "process/process.hpp"

namespace archgrid {
namespace {

/// Returns the output, and throws if it fails.
std::string call_slurm(const Strings& argv) {
  Command command{.argv = argv, .timeout = std::chrono::minutes(5)};
  // A job inherits just these, and a login adds the rest. --export=NONE would make slurmd log in for it, which holds
  // the job when that is slow. The user's SQUEUE_ and SBATCH_ defaults stay out too.
  static const RE2 needed("HOME|USER|LOGNAME|LANG|PATH|LD_LIBRARY_PATH|SLURM_CONF(_SERVER)?");
  std::erase_if(command.environment, [](const auto& variable) { return !RE2::FullMatch(variable.first, needed); });
  const auto answer = capture_process(command);
  if (answer.outcome.succeeded()) return answer.output;
  throw std::runtime_error(formatted("{} {}{}{}", argv[0], answer.outcome.describe(), answer.errors.empty() ? "" : ": ",
                                     shortened(trim(answer.errors), 500)));
}

}  // namespace

bool SlurmJob::has_ended() const {
  return contains(Strings{"COMPLETED", "FAILED", "CANCELLED", "TIMEOUT", "OUT_OF_MEMORY", "NODE_FAIL", "BOOT_FAIL",
                          "DEADLINE", "PREEMPTED"},
                  state);
}

void SlurmQueue::submit(const fs::path& folder, const Strings& options) const {
  Strings argv{"sbatch"};
  argv.insert(argv.end(), options.begin(), options.end());
  argv.insert(argv.end(), {"--nodes=1", "--export=ALL", "--job-name=" + job_name_,
                           "--comment=" + folder.lexically_relative(root_).string(), "--chdir=" + folder.string(),
                           "--output=slurm.out", "--open-mode=append", folder / "job.sh"});
  call_slurm(argv);
}

std::shared_ptr<const SlurmQueue::Listing> SlurmQueue::list(Milliseconds max_age) {
  const std::lock_guard lock(mutex_);
  if (!listing_ || SteadyClock::now() - listing_->asked_at >= std::min(poll_, max_age))
    listing_ = std::make_shared<Listing>(ask());
  return listing_;
}

SlurmQueue::Listing SlurmQueue::ask() const {
  static const RE2 fields(R"((\d+)\|(\w+)\|(\d+)\|(\d+/[\w-]+)\|(.*)\|)");
  Listing listing{SteadyClock::now()};
  try {
    Strings unwanted{"scancel"};
    const auto output = call_slurm({"squeue", "--noheader", "--all", "--states=all", formatted("--user={}", getuid()),
                                    "--name=" + job_name_, "--Format=JobID:|,State:|,RestartCnt:|,Comment:|,Reason:|"});
    for (const auto& line : split(output, "\n")) {
      SlurmJob job;
      int restarts = 0;
      std::string comment;
      if (!RE2::FullMatch(line, fields, &job.id, &job.state, &restarts, &comment, &job.reason)) continue;
      job.was_requeued = restarts > 0;
      if (!job.has_ended() && !fs::exists(root_ / comment)) unwanted.push_back(job.id);
      listing.jobs[root_ / comment] = std::move(job);
    }
    if (unwanted.size() > 1) call_slurm(unwanted);
  } catch (const std::runtime_error& error) {
    log_warning(listing.problem = error.what());
  }
  return listing;
}

}  // namespace archgrid
