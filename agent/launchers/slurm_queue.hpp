#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "core/base/files.hpp"
#include "core/base/strings.hpp"
#include "core/base/waiting.hpp"

namespace archgrid {

struct SlurmJob {
  std::string id;
  std::string state;   // such as PENDING
  std::string reason;  // why it is pending
  bool was_requeued = false;

  bool has_ended() const;
};

/// The jobs of one agent. Each has a folder below `root`, which its comment names, so the agent can always find them
/// again and no id has to be stored. Safe for many threads.
class SlurmQueue {
 public:
  struct Listing {
    SteadyClock::time_point asked_at;
    std::string problem;                // why Slurm has not answered
    std::map<fs::path, SlurmJob> jobs;  // by folder; Slurm forgets one some minutes after its end
  };

  SlurmQueue(std::string job_name, fs::path root, Milliseconds poll)
      : job_name_(std::move(job_name)), root_(std::move(root)), poll_(poll) {}

  /// Submits the folder's job.sh. Throws if sbatch refuses it.
  void submit(const fs::path& folder, const Strings& options) const;

  /// One call of squeue serves all callers, for the time between polls, or at most for `max_age`. It also cancels the
  /// jobs whose folder is gone.
  std::shared_ptr<const Listing> list(Milliseconds max_age = Milliseconds::max());

 private:
  Listing ask() const;

  std::string job_name_;
  fs::path root_;
  Milliseconds poll_;
  std::mutex mutex_;
  std::shared_ptr<const Listing> listing_;
};

}  // namespace archgrid
