#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "server/access/caller.hpp"
#include "server/scheduling/cell_updates.hpp"
#include "server/store/attempts.hpp"

namespace archgrid {

/// Refuses with 410 an attempt that the server has ended, as by giving its cell to another host.
void refuse_if_withdrawn(const LeasedAttempt& attempt);

/// Whether the caller has the token that claimed the attempt, or is an admin of every project.
bool holds(const Caller& caller, const LeasedAttempt& attempt);

/// Counts a message as a sign of life, which also revives a lapsed attempt.
void keep_lease(Scheduler& scheduler, Connection& connection, CellUpdates& updates, const LeasedAttempt& attempt);

/// The attempt of a lease, if the caller holds it.
LeasedAttempt held_attempt(Connection& connection, const Caller& caller, const std::string& lease);

// Each is refused with 410 once the lease is lost, as after a cancel or when the cell has gone to another host.

/// Renews all the leases that were granted with this one.
void renew_lease(Scheduler& scheduler, const Caller& caller, const std::string& lease);

/// Shows what a running attempt waits for, as its cell's reason. Empty text clears that.
void accept_waiting(Scheduler& scheduler, const Caller& caller, const std::string& lease, const std::string& waiting);

/// Bytes that the server already has are dropped, and a gap is refused. Returns the log's length.
std::int64_t accept_log_chunk(Scheduler& scheduler, const Caller& caller, const std::string& lease, std::int64_t offset,
                              std::string_view bytes);

/// Returns how much of the artifact the server has.
std::int64_t accept_artifact_chunk(Scheduler& scheduler, const Caller& caller, const std::string& lease,
                                   std::int64_t offset, std::string_view bytes);

/// The same for the attempt's outputs.
std::int64_t accept_output_chunk(Scheduler& scheduler, const Caller& caller, const std::string& lease,
                                 std::int64_t offset, std::string_view bytes);

/// A lease reaches only the artifact of its own cell, so no build leaves its run.
std::string read_artifact_chunk(Scheduler& scheduler, const Caller& caller, const std::string& lease,
                                std::int64_t offset);

}  // namespace archgrid
