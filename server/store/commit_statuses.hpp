#pragma once

#include <optional>
#include <string>
#include <vector>

namespace archgrid {

class Connection;

/// A run that GitHub is to hear of.
struct CommitStatus {
  std::int64_t run_id = 0;
  std::string repository;
  std::string head_commit;
  std::string context;
  std::string status_sent;  // a verdict, or "pending"
  std::int64_t failures = 0;
  bool is_routine = false;
  std::int64_t renewals = 0;         // of anything that GitHub is to hear
  std::int64_t status_renewals = 0;  // of the status itself
};

void insert_commit_status(Connection& connection, const CommitStatus& status);
std::optional<CommitStatus> find_commit_status(Connection& connection, std::int64_t run_id);

/// The oldest whose run has changed since GitHub heard of it, and whose time for another try has come.
std::optional<CommitStatus> next_due_commit_status(Connection& connection);
std::int64_t count_unsent_commit_statuses(Connection& connection);

/// Whether a later run has the same status of the same commit, for the same pull request or for none.
bool is_overtaken(Connection& connection, const CommitStatus& status);

/// What GitHub shows for the run before this one, with the same status of the same commit; empty if it was not told.
std::string status_shown_before(Connection& connection, const CommitStatus& status);

/// Of those that have this status of this commit.
std::optional<std::int64_t> newest_pull_request(Connection& connection, const CommitStatus& status);

/// Each context's run, for the head that the pull request was last tested at.
std::vector<std::int64_t> latest_runs_of_pull_request(Connection& connection, const std::string& repository,
                                                      std::int64_t number);

/// Has the comment written again, of the run's pull request and of those whose head was this commit.
void renew_comments(Connection& connection, std::int64_t run_id, const std::string& commit);

/// These do nothing if what was sent has been renewed since `status` was read.
void note_status_sent(Connection& connection, const CommitStatus& status, const std::string& stage);
void note_all_sent(Connection& connection, const CommitStatus& status, const std::string& stage);

void postpone_commit_status(Connection& connection, std::int64_t run_id, std::int64_t until_ms);
void delete_commit_status(Connection& connection, std::int64_t run_id);

}  // namespace archgrid
