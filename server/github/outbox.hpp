#pragma once

#include <stop_token>

#include "core/model/messages.hpp"
#include "server/context.hpp"

namespace archgrid {

/// Call in the transaction that makes the run. Does nothing unless the server has a token, and a rule for the
/// repository.
void queue_report(const Context& context, Connection& connection, std::int64_t run_id, const std::string& head_commit);

/// Sends the statuses and comments that are due, one at a time. What fails is tried again later, for about three days.
void send_due_reports(Context& context, const std::stop_token& stop);

}  // namespace archgrid
