#pragma once

#include <condition_variable>
#include <mutex>
#include "agent/spool/spooled_log.hpp"
#include "core/base/waiting.hpp"
#include "core/model/messages.hpp"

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
    std::shared_ptr<const AttemptReport> report;  // with it, the log is whole
  };

  /// Starts a new folder.
  static std::shared_ptr<SpoolEntry> create(const fs::path& folder, const Assignment& assignment);

  /// Opens one that an earlier agent left. A phase that it did not finish gets `interruption` for its report,
  /// unless it `resumes` and has its order.
  /// Throws InputError if the folder holds no assignment.
  static std::shared_ptr<SpoolEntry> recover(const fs::path& folder, const AttemptReport& interruption, bool resumes);

  SpoolEntry(fs::path folder, Assignment assignment);

  const Assignment& assignment() const { return assignment_; }
  const std::string& lease(Phase phase) const {
    return phase == Phase::build ? assignment_.build_lease : assignment_.test_lease;
  }

  const fs::path& folder() const { return folder_; }
  fs::path artifact_file() const { return folder_ / "artifact"; }
  fs::path order_file() const { return folder_ / "order.json"; }

  std::int64_t log_bytes(Phase phase) const;
  void append_log(Phase phase, std::string_view bytes);
  void set_waiting(const std::string& waiting);
  void set_report(Phase phase, AttemptReport report);

  bool has_yet_to_build() const;

  /// Whether any build is reported, and tests follow.
  bool goes_on_to_tests() const;
  bool has_last_report() const;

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
    std::shared_ptr<const AttemptReport> report;
  };

  bool has_tests_to_report() const;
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
