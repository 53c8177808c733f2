#pragma once

#include "client/api_client.hpp"
#include "core/model/job.hpp"

namespace archgrid {

/// Renews an assignment's leases until `stop`. Throws ApiRefusal when the server withdraws the work, as after a cancel.
void send_heartbeats(const ServerAccess& server, const Assignment& assignment, const std::stop_token& stop);

}  // namespace archgrid
