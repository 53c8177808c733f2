#include "server/scheduling/leases.hpp"

#include "server/base/refusal.hpp"
#include "server/store/carried_builds.hpp"
#include "server/store/logs.hpp"

namespace archgrid {

// Weak, so that the chaos test can link an archgrid without it.
[[gnu::weak]] void refuse_if_withdrawn(const LeasedAttempt& attempt) {
  if (!attempt.is_open() && !attempt.reported) throw Refusal(410, "the lease has ended: " + attempt.outcome->reason);
}

bool holds(const Caller& caller, const LeasedAttempt& attempt) {
  if (caller.has_role(Role::admin) && caller.has_full_scope()) return true;
  // Release 0.1 did not record the token, and had only shared ones.
  return attempt.token_id ? attempt.token_id == caller.token_id() : caller.token.value().host.empty();
}

LeasedAttempt held_attempt(Connection& connection, const Caller& caller, const std::string& lease) {
  auto attempt = find_attempt(connection, lease);
  if (!attempt) throw Refusal(410, "the lease is unknown or was withdrawn");
  if (!holds(caller, *attempt)) throw Refusal(403, "the lease was granted to another token");
  refuse_if_withdrawn(*attempt);
  return std::move(*attempt);
}

void keep_lease(Scheduler& scheduler, Connection& connection, CellUpdates& updates, const LeasedAttempt& attempt) {
  scheduler.claims.hear(attempt.claim_id);
  if (!attempt.has_lapsed) return;
  const auto attempts = attempts_of_cell(connection, attempt.cell_id);
  const auto running = std::ranges::find_if(attempts, &LeasedAttempt::has_lapsed);
  if (running != attempts.end()) updates.apply(attempt.cell_id, Revived{running->host, running->phase});
}

void renew_lease(Scheduler& scheduler, const Caller& caller, const std::string& lease) {
  // A reported build's lease stands for its tests too.
  const auto newest_of_claim = [&](Connection& connection) {
    auto held = held_attempt(connection, caller, lease);
    for (const auto& other : attempts_of_cell(connection, held.cell_id)) {
      if (other.id > held.id && other.claim_id == held.claim_id) held = other;
    }
    refuse_if_withdrawn(held);
    return held;
  };
  const auto attempt = scheduler.database.read(newest_of_claim);
  scheduler.claims.hear(attempt.claim_id);
  scheduler.hosts.hear(attempt.host);
  if (!attempt.has_lapsed) return;
  CellUpdates::write(scheduler, [&](Connection& connection, CellUpdates& updates) {
    keep_lease(scheduler, connection, updates, newest_of_claim(connection));
  });
}

void accept_waiting(Scheduler& scheduler, const Caller& caller, const std::string& lease, const std::string& waiting) {
  CellUpdates::write(scheduler, [&](Connection& connection, CellUpdates& updates) {
    const auto attempt = held_attempt(connection, caller, lease);
    if (!attempt.is_open()) return;
    keep_lease(scheduler, connection, updates, attempt);
    updates.apply(attempt.cell_id, Waiting{waiting});
  });
}

std::int64_t accept_log_chunk(Scheduler& scheduler, const Caller& caller, const std::string& lease, std::int64_t offset,
                              std::string_view bytes) {
  std::int64_t length = 0;
  CellUpdates::write(scheduler, [&](Connection& connection, CellUpdates& updates) {
    const auto attempt = held_attempt(connection, caller, lease);
    keep_lease(scheduler, connection, updates, attempt);
    const auto end = offset + std::ssize(bytes);
    length = std::max(end, attempt.log_bytes);
    if (end <= attempt.log_bytes) return;
    if (!attempt.is_open()) throw Refusal(410, "the attempt has been reported");
    if (offset > attempt.log_bytes)
      throw Refusal(409, formatted("offset: the log has only {} bytes", attempt.log_bytes));
    if (end > max_log_bytes) throw Refusal(413, formatted("a log is limited to {} MiB", max_log_bytes >> 20));
    append_log(connection, attempt.id, attempt.log_bytes, bytes.substr(attempt.log_bytes - offset));
  });
  return length;
}

std::int64_t accept_artifact_chunk(Scheduler& scheduler, const Caller& caller, const std::string& lease,
                                   std::int64_t offset, std::string_view bytes) {
  const auto attempt =
      scheduler.database.read([&](Connection& connection) { return held_attempt(connection, caller, lease); });
  if (!attempt.is_open()) throw Refusal(410, "the attempt has been reported");
  if (attempt.job != JobKind::build) throw InputError("this lease makes no artifact");
  return scheduler.artifacts.append(attempt.lease, offset, bytes);
}

std::int64_t accept_output_chunk(Scheduler& scheduler, const Caller& caller, const std::string& lease,
                                 std::int64_t offset, std::string_view bytes) {
  const auto attempt =
      scheduler.database.read([&](Connection& connection) { return held_attempt(connection, caller, lease); });
  // A build whose result was taken is delivered again after a restart of its agent.
  if (!attempt.is_open()) return max_output_bytes;
  return scheduler.outputs.append(attempt.lease, offset, bytes);
}

std::string read_artifact_chunk(Scheduler& scheduler, const Caller& caller, const std::string& lease,
                                std::int64_t offset) {
  const auto artifact = scheduler.database.read([&](Connection& connection) {
    const auto attempt = held_attempt(connection, caller, lease);
    if (!attempt.is_open()) throw Refusal(410, "the attempt has been reported");
    if (attempt.job != JobKind::test) throw InputError("this lease tests no artifact");
    return find_artifact(connection, attempt.cell_id).value();
  });
  return scheduler.artifacts.read(artifact.archive.sha256, offset);
}

}  // namespace archgrid
