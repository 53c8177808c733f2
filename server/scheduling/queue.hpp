#pragma once

#include <optional>
#include <vector>

#include "core/model/host.hpp"
#include "core/model/messages.hpp"
#include "server/access/caller.hpp"
#include "server/context.hpp"

namespace archgrid {

std::vector<Host> known_hosts(const Context& context, Connection& connection);

/// Tells each queued cell what it waits for, and ends those that cannot be served. True if any changed.
bool review_queue(Context& context, Connection& connection);

/// Call about once a second: takes back expired leases and reviews the queue.
void sweep(Context& context);

}  // namespace archgrid
