#pragma once

#include <stop_token>

namespace archgrid {

/// From the first call on, SIGINT and SIGTERM request this stop instead of ending the process; a second signal ends it.
/// Make the first call before any thread starts.
std::stop_token interruption();

/// Requested by either signal. If it is called before `interruption`, a first SIGTERM requests this alone.
std::stop_token drain_request();

void wait_for_interruption();

}  // namespace archgrid
