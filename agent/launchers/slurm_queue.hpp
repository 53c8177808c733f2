#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "core/base/files.hpp"
#include "core/base/strings.hpp"
#include "core/base/waiting.hpp"
#include "process/process.hpp"

namespace archgrid {

struct SlurmJob {
  std::string id;
  std::string state;   // such as PENDING
  std::string reason;  // why it is pending
  bool was_requeued = false;

  bool has_ended() const;
};

/// What jobs get of the agent's environment.
Environment environment_for_jobs();

/// The jobs of one agent. Each works in a folder below `root`, so the agent can always find them again and no id has to
/// be stored. A site's plug-in may rewrite a job's name and comment. Safe for many threads.
class SlurmQueue {
 public:
  struct Listing {
    SteadyClock::time_point asked_at;
    std::string problem;                // why Slurm has not answered
    std::map<fs::path, SlurmJob> jobs;  // by folder; Slurm forgets one some minutes after its end
  };

  SlurmQueue(std::string job_name, fs::path root, std::set<std::string> clusters, Milliseconds poll)
      : job_name_(std::move(job_name)), root_(std::move(root)), clusters_(std::move(clusters)), poll_(poll) {}

  /// Submits the folder's job.sh. Returns the name of the limit if the user has too many jobs for now, and throws if
  /// sbatch refuses it for another reason.
  std::optional<std::string> submit(const fs::path& folder, const Strings& options) const;

  /// One call of squeue serves all callers, for the time between polls, or at most for `max_age`. It also cancels the
  /// jobs whose folder is gone.
  std::shared_ptr<const Listing> list(Milliseconds max_age = Milliseconds::max());

 private:
  Listing ask() const;
  void ask_cluster(const std::string& cluster, Listing& listing) const;

  std::string job_name_;
  fs::path root_;
  std::set<std::string> clusters_;
  Milliseconds poll_;
  std::mutex mutex_;
  std::shared_ptr<const Listing> listing_;
};

}  // namespace archgrid
