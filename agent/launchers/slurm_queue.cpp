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
  const auto answer =
      capture_process({.argv = argv, .environment = environment_for_jobs(), .timeout = std::chrono::minutes(5)});
  if (answer.outcome.succeeded()) return answer.output;
  throw std::runtime_error(formatted("{} {}{}{}", argv[0], answer.outcome.describe(), answer.errors.empty() ? "" : ": ",
                                     shortened(trim(answer.errors), 500)));
}

}  // namespace

Environment environment_for_jobs() {
  // A login adds the rest. --export=NONE would make slurmd log in for the job, which holds it when that is slow. The
  // user's SQUEUE_ and SBATCH_ defaults stay out too.
  static const RE2 needed("HOME|USER|LOGNAME|LANG|PATH|LD_LIBRARY_PATH|MODULEPATH|SLURM_CONF(_SERVER)?");
  auto environment = inherited_environment();
  std::erase_if(environment, [](const auto& variable) { return !RE2::FullMatch(variable.first, needed); });
  return environment;
}

bool SlurmJob::has_ended() const {
  return contains(Strings{"COMPLETED", "FAILED", "CANCELLED", "TIMEOUT", "OUT_OF_MEMORY", "NODE_FAIL", "BOOT_FAIL",
                          "DEADLINE", "PREEMPTED"},
                  state);
}

std::optional<std::string> SlurmQueue::submit(const fs::path& folder, const Strings& options) const {
  static const RE2 job_limit(R"((\w*(?:Max|Grp)SubmitJob\w*))", RE2::Latin1);
  Strings argv{"sbatch"};
  argv.insert(argv.end(), options.begin(), options.end());
  argv.insert(argv.end(), {"--nodes=1", "--export=ALL", "--job-name=" + job_name_, "--chdir=" + folder.string(),
                           "--output=slurm.out", "--open-mode=append", folder / "job.sh"});
  try {
    call_slurm(argv);
    return std::nullopt;
  } catch (const std::runtime_error& error) {
    if (std::string limit; RE2::PartialMatch(error.what(), job_limit, &limit)) return limit;
    throw;
  }
}

std::shared_ptr<const SlurmQueue::Listing> SlurmQueue::list(Milliseconds max_age) {
  const std::lock_guard lock(mutex_);
  if (!listing_ || SteadyClock::now() - listing_->asked_at >= std::min(poll_, max_age))
    listing_ = std::make_shared<Listing>(ask());
  return listing_;
}

void SlurmQueue::ask_cluster(const std::string& cluster, Listing& listing) const {
  const RE2 fields(formatted(R"((\d+)\|(\w+)\|(\d+)\|(.*)\|{}/(\d+/[\w-]+)\|)", RE2::QuoteMeta(root_.string())),
                   RE2::Latin1);
  const auto call = [&](Strings argv) {
    if (!cluster.empty()) argv.insert(argv.begin() + 1, "--clusters=" + cluster);
    return call_slurm(argv);
  };
  Strings unwanted{"scancel"};
  const auto output = call({"squeue", "--noheader", "--all", "--states=all", formatted("--user={}", getuid()),
                            "--Format=JobID:|,State:|,RestartCnt:|,Reason:|,WorkDir:|"});
  for (const auto& line : split(output, "\n")) {
    SlurmJob job;
    int restarts = 0;
    std::string folder;
    if (!RE2::FullMatch(line, fields, &job.id, &job.state, &restarts, &job.reason, &folder)) continue;
    job.was_requeued = restarts > 0;
    if (!job.has_ended() && !fs::exists(root_ / folder)) unwanted.push_back(job.id);
    listing.jobs[root_ / folder] = std::move(job);
  }
  if (unwanted.size() > 1) call(unwanted);
}

SlurmQueue::Listing SlurmQueue::ask() const {
  Listing listing{SteadyClock::now()};
  try {
    for (const auto& cluster : clusters_) ask_cluster(cluster, listing);
  } catch (const std::runtime_error& error) {
    log_warning(listing.problem = error.what());
  }
  return listing;
}

}  // namespace archgrid
