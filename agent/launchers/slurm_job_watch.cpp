#include "agent/launchers/slurm_job_watch.hpp"

#include "core/base/file_slice.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

class JobWatch {
 public:
  JobWatch(SlurmQueue& queue, fs::path folder, const PhaseChannel& channel)
      : queue_(queue), folder_(std::move(folder)), channel_(channel) {}

  PhaseResult run() {
    for (bool goes_on = true; goes_on; goes_on = sleep_for(Milliseconds(500), channel_.stop)) {
      const auto listing = queue_.list();
      pass_on_log();
      if (!listing->problem.empty()) tell("waiting for Slurm: " + listing->problem);
      if (!listing->problem.empty() || listing->asked_at < started_) continue;
      if (!listing->jobs.contains(folder_)) return ending_of({.state = "COMPLETED"});  // long ago
      const auto& job = listing->jobs.at(folder_);
      if (job.was_requeued)
        return cancel(formatted("Slurm requeued job {}, as it does on preemption or a node's failure", job.id));
      if (job.has_ended()) return ending_of(job);
      tell(job.state == "RUNNING" || job.state == "COMPLETING"
               ? ""
               : formatted("Slurm job {} is {}{}", job.id, lowercase(job.state),
                           job.reason == "None" ? "" : ": " + job.reason));
    }
    return cancel("the job was cancelled");
  }

 private:
  void tell(const std::string& waiting) {
    if (std::exchange(told_, waiting) != waiting) channel_.tell(waiting);
  }

  void pass_on_log() {
    const FileSlice log{node_job_.log_file(), 0, size_of_file(node_job_.log_file())};
    while (passed_bytes_ < log.bytes) {
      const auto chunk = log.read(passed_bytes_);
      channel_.log(chunk);
      passed_bytes_ += std::ssize(chunk);
    }
  }

  PhaseResult ending_of(const SlurmJob& job) {
    auto result = job.state == "COMPLETED" ? node_job_.result() : std::nullopt;
    pass_on_log();
    if (result) return std::move(*result);
    const auto output_bytes = size_of_file(folder_ / "slurm.out");
    const auto output =
        FileSlice{folder_ / "slurm.out", 0, output_bytes}.read(std::max<std::int64_t>(0, output_bytes - 2000));
    channel_.log(output);
    AttemptResult ending{
        Outcome{.state = CellState::error,
                .reason = job.id.empty() ? "Slurm no longer knows the job, and it left no result"
                                         : formatted("Slurm job {} ended as {}, without a result", job.id, job.state),
                .excerpt = split(output, "\n")}};
    if (job.state == "TIMEOUT" || job.state == "OUT_OF_MEMORY") {
      ending.outcome.fix =
          formatted("Raise '{}' in the agent's Slurm file.", job.state == "TIMEOUT" ? "time" : "memory");
      ending.may_retry = false;
    } else if (passed_bytes_ == 0 && job.state == "FAILED") {
      ending.outcome.fix =
          "Check the 'setup' lines, and that the nodes see archgrid, --data and --work-root at the agent's paths.";
    }
    return {ending};
  }

  /// The queue cancels a job whose folder is gone, and goes on trying for as long as it takes.
  PhaseResult cancel(const std::string& reason) const {
    const auto deadline = SteadyClock::now() + std::chrono::minutes(1);
    for (auto max_age = Milliseconds(0); SteadyClock::now() < deadline; max_age = std::chrono::seconds(2)) {
      std::error_code ignored;  // the job may still be writing there
      fs::remove_all(folder_, ignored);
      const auto listing = queue_.list(max_age);
      if (!listing->jobs.contains(folder_) || listing->jobs.at(folder_).has_ended()) break;
      sleep_for(Milliseconds(200), {});
    }
    return {AttemptResult{Outcome{CellState::error, reason}}};
  }

  SlurmQueue& queue_;
  fs::path folder_;
  const PhaseChannel& channel_;
  NodeJob node_job_{folder_};
  SteadyClock::time_point started_ = SteadyClock::now();
  std::int64_t passed_bytes_ = 0;
  std::string told_;
};

}  // namespace

PhaseResult watch_job(SlurmQueue& queue, const fs::path& folder, const PhaseChannel& channel) {
  return JobWatch(queue, folder, channel).run();
}

}  // namespace archgrid
