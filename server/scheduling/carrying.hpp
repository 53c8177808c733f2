#pragma once

#include "server/context.hpp"
#include "server/store/attempts.hpp"

namespace archgrid {

/// Gives the end of a build job to its cell and to the siblings that wait: with an artifact they are queued for their
/// tests, and a build that failed ends them all.
void share_build(Connection& connection, const LeasedAttempt& attempt, const AttemptReport& report);

/// The cell goes back to the queue for any other host, which costs it no try.
void pass_over_host(Connection& connection, Cell& cell, const std::string& host, const Outcome& lack);

/// The cell will have to be built again.
void forget_build(Connection& connection, Cell& cell);

void expire_artifacts(Context& context);

}  // namespace archgrid
