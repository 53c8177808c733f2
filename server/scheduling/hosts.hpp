#pragma once

#include "core/model/messages.hpp"
#include "server/access/caller.hpp"
#include "server/scheduling/scheduler.hpp"

namespace archgrid {

/// Throws InputError, which says which side to upgrade.
void check_protocol(int protocol);

/// Refuses with 403 unless the caller may speak for the host. One that has joined is only its own credential's.
void require_host(Connection& connection, const Caller& caller, const std::string& host);

void register_host(Scheduler& scheduler, const Caller& caller, Registration registration);

/// For an admin, or the host's own credential. A pause hands the host's cells back to the queue.
/// To make a card's UUID active ends its quarantine.
void change_host_state(Scheduler& scheduler, const Caller& caller, const std::string& host, HostState state);

/// Forgets a card, or a host, which also loses its cells and its credential.
void retire_host_or_card(Scheduler& scheduler, const Caller& caller, const std::string& name);

}  // namespace archgrid
