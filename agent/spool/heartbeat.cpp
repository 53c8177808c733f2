#include "agent/spool/heartbeat.hpp"

#include "core/base/format.hpp"

namespace archgrid {

void send_heartbeats(const ServerAccess& server, const Assignment& assignment, const std::stop_token& stop) {
  // Either lease renews both, and the later one is withdrawn whenever the work is.
  auto lease = lease_of(assignment.job, Phase::test);
  if (!lease) lease = lease_of(assignment.job, Phase::build);
  const auto poll = std::clamp(Milliseconds(assignment.lease_ms / 4), Milliseconds(100), Milliseconds(15'000));
  ApiClient api(server, ApiClient::forever, stop);
  api.doubt_foreign_refusals();
  // A connection that has died without a word is given up while half of the lease is left.
  api.set_pace(2 * poll, poll / 3);
  while (!stop.stop_requested()) api.post(formatted("leases/{}/heartbeat?wait_ms={}", *lease, poll.count()));
}

}  // namespace archgrid
