#include "server/scheduling/hosts.hpp"

#include "core/base/log.hpp"
#include "core/base/names.hpp"
#include "server/refusal.hpp"
#include "server/scheduling/cell_ending.hpp"
#include "server/scheduling/queue.hpp"
#include "server/store/attempts.hpp"
#include "server/store/cells.hpp"
#include "server/store/hosts.hpp"
#include "server/store/tokens.hpp"

namespace archgrid {
namespace {

void take_back_cells(Context& context, Connection& connection, const std::string& host, const std::string& reason) {
  for (const auto& attempt : running_attempts(connection, context.settings.is_local())) {
    if (attempt.host != host) continue;
    auto cell = find_cell(connection, attempt.cell_id).value();
    requeue_cell(connection, cell, {CellState::cancelled, reason});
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

void register_host(Context& context, const Caller& caller, Registration registration) {
  check_protocol(registration.protocol);
  check_host_name(registration.host);
  if (registration.agent_id.empty()) throw InputError("agent_id: it may not be empty");
  auto& inventory = registration.inventory;
  inventory.scope = caller.token.value().scope;

  context.database.write([&](Connection& connection) {
    require_host(connection, caller, registration.host);
    const auto holder = find_agent_id(connection, registration.host);
    if (holder && *holder != registration.agent_id && context.hosts.was_heard(registration.host)) {
      throw Refusal(409, formatted("another agent is online as '{}'; give this one its own --name", registration.host));
    }
    context.hosts.hear(registration.host);
    save_host(connection, registration, context.settings.is_local());
    review_queue(context, connection);
  });
  log_info(formatted("host {}: {}, {}", registration.host, counted(std::ssize(inventory.driver.cards), "card"),
                     counted(std::ssize(inventory.toolkits), "toolkit")));
  context.changes.announce(Topic::work);
  context.changes.announce(Topic::progress);
}

void change_host_state(Context& context, const Caller& caller, const std::string& host, HostState state) {
  if (!(caller.has_role(Role::admin) && caller.has_full_scope()) && (host.empty() || caller.token.value().host != host))
    throw Refusal(403, "this needs an admin token, or the credential that this host got by joining");
  context.database.write([&](Connection& connection) {
    if (state == HostState::active && !find_agent_id(connection, host) && lift_quarantine(connection, host))
      return record_admin_action(connection, caller.name(), "returned card " + host);
    set_host_state(connection, host, state);
    if (state == HostState::paused) take_back_cells(context, connection, host, formatted("host {} was paused", host));
    record_admin_action(connection, caller.name(), formatted("set host {} to {}", host, name_of(state)));
  });
  context.changes.announce_all();
}

void retire_host_or_card(Context& context, const Caller& caller, const std::string& name) {
  context.database.write([&](Connection& connection) {
    const auto credential = name.empty() ? std::nullopt : find_host_credential(connection, name);
    if (credential) revoke_token(connection, credential->id);
    // A host that has joined may never have registered.
    if (!credential || find_agent_id(connection, name)) retire(connection, name);
    take_back_cells(context, connection, name, formatted("host {} was retired", name));
    record_admin_action(connection, caller.name(), "retired " + name);
  });
  context.changes.announce_all();
}

}  // namespace archgrid
