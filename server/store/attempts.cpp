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
          row.text("claim_id"),   parse_arch(row.text("gpu")),
          row.flag("reported"),   row.optional_integer("token_id"),
          row.flag("has_lapsed"), from_name<JobKind>(row.text("job"))};
}

}  // namespace

std::int64_t insert_attempt(Connection& connection, const Grant& grant, Phase phase) {
  const bool is_reserved = grant.job == JobKind::whole && phase == Phase::test;
  return connection.insert(R"(
      INSERT INTO attempts (cell_id, job, phase, host, gpu, claim_id, lease, token_id, started_at_ms)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?))",
                           grant.cell_id, grant.job, phase, grant.host, name_of(grant.gpu), grant.claim_id,
                           random_hex(16), grant.token_id, is_reserved ? std::nullopt : std::optional(unix_time_ms()));
}

void start_reserved_tests(Connection& connection, std::int64_t cell_id) {
  connection.execute("UPDATE attempts SET started_at_ms = ? WHERE cell_id = ? AND started_at_ms IS NULL",
                     unix_time_ms(), cell_id);
}

void close_attempt(Connection& connection, std::int64_t id, const Outcome& outcome) {
  connection.execute("UPDATE attempts SET outcome = ?, reported = 1, finished_at_ms = ? WHERE id = ?", encode(outcome),
                     unix_time_ms(), id);
}

bool abandon_attempts(Connection& connection, std::int64_t cell_id, const Outcome& outcome) {
  connection.execute("DELETE FROM attempts WHERE cell_id = ? AND started_at_ms IS NULL", cell_id);
  const int closed = connection.execute(
      "UPDATE attempts SET outcome = ?, finished_at_ms = ? WHERE cell_id = ? AND finished_at_ms IS NULL",
      encode(outcome), unix_time_ms(), cell_id);
  return closed > 0;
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

std::vector<LeasedAttempt> attempts_of_claim(Connection& connection, const std::string& claim_id) {
  return connection.all(read_attempt, select_attempts + "WHERE claim_id = ? ORDER BY id", claim_id);
}

std::vector<AttemptTime> attempt_times(Connection& connection, std::int64_t run_id) {
  const auto read_time = [](const Rows& row) {
    return AttemptTime{row.text("host"), from_name<Phase>(row.text("phase")), row.flag("has_card"),
                       row.integer("started_at_ms"), row.integer("finished_at_ms")};
  };
  return connection.all(read_time, R"(
      SELECT attempts.host AS host, phase, gpu != '' AND demand ->> 'gpus' > 0 AS has_card, started_at_ms,
             attempts.finished_at_ms AS finished_at_ms
      FROM cells CROSS JOIN attempts ON cell_id = cells.id
      WHERE run_id = ? AND started_at_ms IS NOT NULL AND attempts.finished_at_ms IS NOT NULL ORDER BY started_at_ms)",
                        run_id);
}

void set_lasting_warning(Connection& connection, std::int64_t id, const std::string& warning) {
  connection.execute("UPDATE attempts SET lasting_warning = ? WHERE id = ?", shortened(warning, 2000), id);
}

Strings lasting_warnings(Connection& connection, std::int64_t cell_id) {
  return connection.all(
      [](const Rows& row) { return row.text("lasting_warning"); },
      "SELECT lasting_warning FROM attempts WHERE cell_id = ? AND lasting_warning IS NOT NULL ORDER BY id", cell_id);
}

int count_errors(Connection& connection, std::int64_t cell_id) {
  const auto count =
      connection.integer("SELECT count(*) FROM attempts WHERE cell_id = ? AND outcome ->> 'state' = 'error'", cell_id);
  return static_cast<int>(count.value());
}

std::vector<LeasedAttempt> running_attempts(Connection& connection, bool local) {
  return connection.all(read_attempt, select_attempts + R"(
      INDEXED BY attempts_open JOIN cells ON cells.id = cell_id JOIN runs ON runs.id = run_id
      WHERE attempts.finished_at_ms IS NULL AND started_at_ms IS NOT NULL AND local = ? ORDER BY attempts.id)",
                        local);
}

}  // namespace archgrid
