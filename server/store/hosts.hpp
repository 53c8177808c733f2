#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/host.hpp"
#include "core/model/messages.hpp"

namespace archgrid {

class Connection;

/// Cards that the host had before, and does not report now, become `missing`.
void save_host(Connection& connection, const Registration& registration, bool local);

/// Leaves `online` false. With a `local_host`, gives that one alone; without, all that have a real agent.
std::vector<Host> load_hosts(Connection& connection, const std::string& local_host);

/// Differs whenever what `load_hosts` gives does.
std::int64_t hosts_revision(Connection& connection);

std::optional<std::string> find_agent_id(Connection& connection, const std::string& host);

/// Throws InputError if there is no such host.
void set_host_state(Connection& connection, const std::string& name, HostState state);

/// Ends the quarantine of the card with this UUID. False if there is no such card.
bool lift_quarantine(Connection& connection, const std::string& uuid);

/// The ids of those of a host's cards.
Strings lifted_quarantines(Connection& connection, const std::string& host);

/// Forgets a host with its cards, or a card by its UUID, until an agent reports it again.
/// Throws InputError if there is nothing of that name.
void retire(Connection& connection, const std::string& name);

}  // namespace archgrid
