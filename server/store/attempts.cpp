#include "server/store/attempts.hpp"

#include "core/base/digest.hpp"
#include "core/base/waiting.hpp"
#include "server/store/connection.hpp"

namespace archgrid {

namespace {

const std::string select_attempts =
    "SELECT attempts.*, (SELECT max(end_offset) FROM log_chunks WHERE attempt_id = attempts.id) AS log_bytes, "
    "attempts.finished_at_ms IS NULL AND (SELECT state FROM cells WHERE id = cell_id) = 'queued' AS has_lapsed "
    "FROM attempts ";

LeasedAttempt read_attempt(const Rows& row) {
  Attempt attempt{.id = row.integer("id"),
                  .cell_id = row.integer("cell_id"),
                  .phase = from_name<Phase>(row.text("phase")),
                  .host = row.text("host"),
                  .log_bytes = row.integer("log_bytes"),
                  .started_at_ms = row.optional_integer("started_at_ms"),
                  .finished_at_ms = row.optional_integer("finished_at_ms")};
  if (!row.is_null("outcome")) attempt.outcome = decode<Outcome>(row.text("outcome"));
  return {std::move(attempt),     row.text("lease"),
          row.text("claim_id"),   row.text("gpu"),
          row.flag("reported"),   row.optional_integer("token_id"),
          row.flag("has_lapsed"), from_name<Job>(row.text("job"))};
}

}  // namespace

std::int64_t insert_attempt(Connection& connection, std::int64_t cell_id, Job job, Phase phase, const Claim& claim,
                            const std::string& gpu, std::optional<std::int64_t> token_id) {
  const auto id = connection.insert(
      "INSERT INTO attempts (cell_id, job, phase, host, gpu, claim_id, lease, token_id) VALUES (?, ?, ?, ?, ?, ?, ?, "
      "?)",
      cell_id, job, phase, claim.host, gpu, claim.claim_id, random_hex(16), token_id);
  if (job != Job::whole || phase == Phase::build) start_attempt(connection, id);
  return id;
}

void start_attempt(Connection& connection, std::int64_t id) {
  connection.execute("UPDATE attempts SET started_at_ms = ? WHERE id = ?", unix_time_ms(), id);
}

void close_attempt(Connection& connection, std::int64_t id, const Outcome& outcome, bool reported) {
  connection.execute("UPDATE attempts SET outcome = ?, reported = ?, finished_at_ms = ? WHERE id = ?", encode(outcome),
                     reported, unix_time_ms(), id);
}

void abandon_attempts(Connection& connection, std::int64_t cell_id, const Outcome& outcome) {
  connection.execute("DELETE FROM attempts WHERE cell_id = ? AND started_at_ms IS NULL", cell_id);
  connection.execute("UPDATE attempts SET outcome = ?, finished_at_ms = ? WHERE cell_id = ? AND finished_at_ms IS NULL",
                     encode(outcome), unix_time_ms(), cell_id);
}

std::optional<LeasedAttempt> find_attempt(Connection& connection, const std::string& lease) {
  return connection.first(read_attempt, select_attempts + "WHERE lease = ?", lease);
}

std::optional<Attempt> find_attempt_by_id(Connection& connection, std::int64_t id) {
  return connection.first(read_attempt, select_attempts + "WHERE id = ?", id);
}

std::vector<LeasedAttempt> attempts_of_cell(Connection& connection, std::int64_t cell_id) {
  return connection.all(read_attempt, select_attempts + "WHERE cell_id = ? ORDER BY id", cell_id);
}

std::vector<LeasedAttempt> open_attempts_of_claim(Connection& connection, const std::string& claim_id) {
  return connection.all(read_attempt, select_attempts + "WHERE claim_id = ? AND finished_at_ms IS NULL ORDER BY id",
                        claim_id);
}

bool was_claim_granted(Connection& connection, const std::string& claim_id) {
  return connection.integer("SELECT 1 FROM attempts WHERE claim_id = ?", claim_id).has_value();
}

std::vector<LeasedAttempt> running_attempts(Connection& connection, bool local) {
  return connection.all(read_attempt, select_attempts + R"(
      INDEXED BY attempts_open JOIN cells ON cells.id = cell_id JOIN runs ON runs.id = run_id
      WHERE attempts.finished_at_ms IS NULL AND started_at_ms IS NOT NULL AND local = ? ORDER BY attempts.id)",
                        local);
}

}  // namespace archgrid
