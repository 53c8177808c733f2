#include "server/store/commit_statuses.hpp"

#include "core/base/waiting.hpp"
#include "server/store/connection.hpp"

namespace archgrid {
namespace {

const std::string from_unsent = R"(FROM commit_statuses JOIN runs ON runs.id = run_id
    WHERE all_sent IN ('', 'pending') AND all_sent != coalesce(verdict, 'pending') )";

/// The statuses with the same context on the same commit as that of the run ?1, each with its run.
const std::string from_same_status = R"(
    FROM commit_statuses AS own JOIN runs AS own_run ON own_run.id = own.run_id
    JOIN commit_statuses AS other USING (head_commit, repository, context) JOIN runs AS other_run ON other_run.id = other.run_id
    WHERE own.run_id = ?1 )";

CommitStatus read_commit_status(const Rows& row) {
  return {row.integer("run_id"),  row.text("repository"),  row.text("head_commit"),
          row.text("context"),    row.text("status_sent"), row.integer("failures"),
          row.flag("is_routine"), row.integer("renewals"), row.integer("status_renewals")};
}

}  // namespace

void insert_commit_status(Connection& connection, const CommitStatus& status) {
  connection.execute(
      "INSERT INTO commit_statuses (run_id, repository, head_commit, context, is_routine) VALUES (?, ?, ?, ?, ?)",
      status.run_id, status.repository, status.head_commit, status.context, status.is_routine);
  // Those that have just lost the plain name are sent again, under their own.
  connection.execute(
      "UPDATE commit_statuses SET status_sent = '', all_sent = '', renewals = renewals + 1, "
      "status_renewals = status_renewals + 1 WHERE run_id IN (SELECT max(other.run_id)" +
          from_same_status + R"(AND own_run.pull_request > coalesce(other_run.pull_request, 0)
                         GROUP BY other_run.pull_request))",
      status.run_id);
}

std::optional<CommitStatus> find_commit_status(Connection& connection, std::int64_t run_id) {
  return connection.first(read_commit_status, "SELECT * FROM commit_statuses WHERE run_id = ?", run_id);
}

std::optional<CommitStatus> next_due_commit_status(Connection& connection) {
  return connection.first(read_commit_status,
                          "SELECT commit_statuses.* " + from_unsent + "AND next_try_at_ms <= ? ORDER BY run_id LIMIT 1",
                          unix_time_ms());
}

std::int64_t count_unsent_commit_statuses(Connection& connection) {
  return connection.integer("SELECT count(*) " + from_unsent).value();
}

bool is_overtaken(Connection& connection, const CommitStatus& status) {
  return connection
      .integer(
          "SELECT 1" + from_same_status + "AND other.run_id > ?1 AND other_run.pull_request IS own_run.pull_request",
          status.run_id)
      .has_value();
}

std::string status_shown_before(Connection& connection, const CommitStatus& status) {
  return connection
      .first([](const Rows& row) { return row.text("status_sent"); },
             "SELECT other.status_sent AS status_sent" + from_same_status + R"(
             AND other.run_id < ?1 AND other.status_sent != '' AND other_run.pull_request IS own_run.pull_request
             ORDER BY other.run_id DESC)",
             status.run_id)
      .value_or("");
}

std::optional<std::int64_t> newest_pull_request(Connection& connection, const CommitStatus& status) {
  return connection.integer("SELECT max(other_run.pull_request)" + from_same_status, status.run_id);
}

std::vector<std::int64_t> latest_runs_of_pull_request(Connection& connection, const std::string& repository,
                                                      std::int64_t number) {
  return connection.all([](const Rows& row) { return row.integer("id"); }, R"(
      WITH own AS (SELECT run_id, head_commit, context, place
                   FROM commit_statuses JOIN runs ON runs.id = run_id WHERE repository = ? AND pull_request = ?)
      SELECT max(run_id) AS id FROM own
      WHERE head_commit = (SELECT head_commit FROM own ORDER BY place DESC, run_id DESC) GROUP BY context ORDER BY context)",
                        repository, number);
}

void renew_comments(Connection& connection, std::int64_t run_id, const std::string& commit) {
  connection.execute(R"(
      UPDATE commit_statuses SET all_sent = '', renewals = renewals + 1 WHERE run_id IN (
        SELECT max(run_id) FROM commit_statuses JOIN runs ON runs.id = run_id
        WHERE (run_id = ? OR head_commit = ?) AND pull_request IS NOT NULL GROUP BY repository, pull_request))",
                     run_id, commit);
}

void note_status_sent(Connection& connection, const CommitStatus& status, const std::string& stage) {
  connection.execute("UPDATE commit_statuses SET status_sent = ? WHERE run_id = ? AND status_renewals = ?", stage,
                     status.run_id, status.status_renewals);
}

void note_all_sent(Connection& connection, const CommitStatus& status, const std::string& stage) {
  connection.execute("UPDATE commit_statuses SET all_sent = ?, failures = 0 WHERE run_id = ? AND renewals = ?", stage,
                     status.run_id, status.renewals);
}

void postpone_commit_status(Connection& connection, std::int64_t run_id, std::int64_t until_ms) {
  connection.execute("UPDATE commit_statuses SET failures = failures + 1, next_try_at_ms = ? WHERE run_id = ?",
                     until_ms, run_id);
}

void delete_commit_status(Connection& connection, std::int64_t run_id) {
  connection.execute("DELETE FROM commit_statuses WHERE run_id = ?", run_id);
}

}  // namespace archgrid
