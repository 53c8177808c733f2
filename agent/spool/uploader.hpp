#pragma once

#include "agent/spool/spool_entry.hpp"
#include "client/api_client.hpp"

namespace archgrid {

/// Sends the entry as it grows: the build's log, its result, and then the same of the tests. Returns when the server
/// has it all. Throws ApiRefusal if the server wants no more of it, and NetworkError on `stop`.
void deliver(const ServerAccess& server, const SpoolEntry& entry, const std::stop_token& stop);

}  // namespace archgrid
