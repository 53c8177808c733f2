#pragma once

#include <condition_variable>
#include <mutex>
#include <stop_token>

#include "agent/spool/spooled_log.hpp"
#include "core/model/job.hpp"
#include "core/model/outcome.hpp"

namespace archgrid {

/// All that the server has to be told of one assignment, in a folder of its own. A cell's job writes it, and never
/// waits for the server or fails for a full disk: what cannot be stored is kept in memory. Safe for many threads.
class SpoolEntry {
 public:
  /// What there is to tell of one phase.
  struct News {
    std::int64_t revision = 0;
    std::int64_t log_bytes = 0;
    std::string waiting;
    std::shared_ptr<const AttemptResult> result;  // with it, the log is whole
  };

  /// Starts a new folder.
  static std::shared_ptr<SpoolEntry> create(const fs::path& folder, const Assignment& assignment);

  /// Opens one that an earlier agent left. A phase that it did not finish gets `interruption` for its result,
  /// unless it `resumes` and has a checkpoint.
  /// Throws InputError if the folder holds no assignment.
  static std::shared_ptr<SpoolEntry> recover(const fs::path& folder, const AttemptResult& interruption, bool resumes);

  SpoolEntry(fs::path folder, Assignment assignment);

  const Assignment& assignment() const { return assignment_; }
  std::optional<std::string> lease(Phase phase) const { return lease_of(assignment_.job, phase); }
  const fs::path& folder() const { return folder_; }
  fs::path artifact_file() const { return folder_ / "artifact"; }
  fs::path outputs_file(Phase phase) const { return folder_ / (name_of(phase) + ".outputs"); }
  fs::path checkpoint_file() const { return folder_ / "order.json"; }

  std::int64_t log_bytes(Phase phase) const;
  void append_log(Phase phase, std::string_view bytes);
  void set_waiting(const std::string& waiting);
  void set_result(Phase phase, AttemptResult result);

  bool has_yet_to_build() const;

  /// Whether any build has succeeded, and tests follow.
  bool goes_on_to_tests() const;
  bool has_last_result() const;

  /// Waits a moment for a revision after `seen`. A log that grows makes none, so that it is sent in batches.
  News await_news(Phase phase, std::int64_t seen, const std::stop_token& stop) const;
  std::string read_log(Phase phase, std::int64_t offset) const;

  /// The server has it all, or wants no more.
  void discard();

  /// No more will be sent, but the folder stays for the next agent.
  void set_aside() { ended_.request_stop(); }

  /// Requested by either of those.
  std::stop_token ended() const { return ended_.get_token(); }

 private:
  struct Part {
    SpooledLog log;
    std::shared_ptr<const AttemptResult> result;
  };

  bool are_tests_due() const;
  Part& part(Phase phase) { return phase == Phase::build ? build_ : test_; }
  const Part& part(Phase phase) const { return phase == Phase::build ? build_ : test_; }

  const fs::path folder_;
  const Assignment assignment_;
  mutable std::mutex mutex_;
  mutable std::condition_variable_any revised_;
  std::int64_t revision_ = 0;
  Part build_;
  Part test_;
  std::string waiting_;
  bool is_discarded_ = false;
  std::stop_source ended_;
};

}  // namespace archgrid
