#include "server/scheduling/hosts.hpp"

#include "core/base/log.hpp"
#include "server/base/refusal.hpp"
#include "server/scheduling/queue.hpp"
#include "server/store/attempts.hpp"
#include "server/store/hosts.hpp"
#include "server/store/tokens.hpp"

namespace archgrid {
namespace {

void take_back_cells(Scheduler& scheduler, Connection& connection, CellUpdates& updates, const std::string& host,
                     const char* why) {
  for (const auto& attempt : running_attempts(connection, scheduler.settings.is_local())) {
    if (attempt.host == host) updates.apply(attempt.cell_id, TakenBack{formatted("host {} was {}", host, why)});
  }
}

}  // namespace

void check_protocol(int protocol) {
  if (protocol == protocol_version) return;
  throw InputError(formatted("protocol: the agent speaks version {} and the server {}; upgrade the {}", protocol,
                             protocol_version, protocol > protocol_version ? "server" : "agent"));
}

void require_host(Connection& connection, const Caller& caller, const std::string& host) {
  const auto& own_host = caller.token.value().host;
  if (own_host == host) return;
  if (!own_host.empty()) throw Refusal(403, formatted("this credential is for the host '{}'", own_host));
  if (find_host_credential(connection, host))
    throw Refusal(403, formatted("the host '{}' has its own credential; give this agent another --name", host));
}

void register_host(Scheduler& scheduler, const Caller& caller, Registration registration) {
  check_protocol(registration.protocol);
  check_host_name(registration.host);
  if (registration.agent_id.empty()) throw InputError("agent_id: it may not be empty");
  auto& inventory = registration.inventory;
  inventory.scope = caller.token.value().scope;

  CellUpdates::write(scheduler, [&](Connection& connection, CellUpdates& updates) {
    require_host(connection, caller, registration.host);
    const auto holder = find_agent_id(connection, registration.host);
    if (holder && *holder != registration.agent_id && scheduler.hosts.was_heard(registration.host)) {
      throw Refusal(409, formatted("another agent is online as '{}'; give this one its own --name", registration.host));
    }
    scheduler.hosts.hear(registration.host);
    save_host(connection, registration, scheduler.settings.is_local());
    review_queue(scheduler, connection, updates);
  });
  log_info(formatted("host {}: {}, {}", registration.host, counted(std::ssize(inventory.driver.cards), "card"),
                     counted(std::ssize(inventory.toolkits), "toolkit")));
  scheduler.changes.announce(Topic::work);
}

void change_host_state(Scheduler& scheduler, const Caller& caller, const std::string& host, HostState state) {
  if (!(caller.has_role(Role::admin) && caller.has_full_scope()) && (host.empty() || caller.token.value().host != host))
    throw Refusal(403, "this needs an admin token, or the credential that this host got by joining");
  CellUpdates::write(scheduler, [&](Connection& connection, CellUpdates& updates) {
    if (state == HostState::active && !find_agent_id(connection, host) && lift_quarantine(connection, host))
      return record_admin_action(connection, caller.name(), "returned card " + host);
    set_host_state(connection, host, state);
    if (state == HostState::paused) take_back_cells(scheduler, connection, updates, host, "paused");
    record_admin_action(connection, caller.name(), formatted("set host {} to {}", host, name_of(state)));
  });
  scheduler.changes.announce(Topic::work);
}

void retire_host_or_card(Scheduler& scheduler, const Caller& caller, const std::string& name) {
  CellUpdates::write(scheduler, [&](Connection& connection, CellUpdates& updates) {
    const auto credential = name.empty() ? std::nullopt : find_host_credential(connection, name);
    if (credential) revoke_token(connection, credential->id);
    // A host that has joined may never have registered.
    if (!credential || find_agent_id(connection, name)) retire(connection, name);
    take_back_cells(scheduler, connection, updates, name, "retired");
    record_admin_action(connection, caller.name(), "retired " + name);
  });
  scheduler.changes.announce(Topic::work);
}

}  // namespace archgrid
