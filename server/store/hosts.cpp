#include "server/store/hosts.hpp"

#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "server/store/connection.hpp"

namespace archgrid {
namespace {

RememberedCard read_card(const Rows& row, const Inventory& inventory) {
  auto card = decode<Card>(row.text("card"));
  const auto quarantine = std::ranges::find(inventory.quarantines, card.uuid, &Quarantine::uuid);
  if (quarantine == inventory.quarantines.end() || quarantine->id == row.text("lifted_quarantine"))
    return {std::move(card), from_name<CardState>(row.text("state"))};
  return {std::move(card), CardState::quarantined, quarantine->reason};
}

}  // namespace

void save_host(Connection& connection, const Registration& registration, bool local) {
  connection.execute(
      R"(INSERT INTO hosts (name, agent_id, "release", inventory, local) VALUES (?1, ?2, ?3, ?4, ?5)
         ON CONFLICT (name) DO UPDATE SET agent_id = ?2, "release" = ?3, inventory = ?4, local = local AND ?5)",
      registration.host, registration.agent_id, registration.release, encode(registration.inventory), local);
  const auto host_id = connection.integer("SELECT id FROM hosts WHERE name = ?", registration.host);
  connection.execute("UPDATE cards SET state = 'missing' WHERE host_id = ? AND state = 'ready'", host_id);
  for (const auto& card : registration.inventory.driver.cards) {
    connection.execute(
        R"(INSERT INTO cards (host_id, uuid, card, state) VALUES (?1, ?2, ?3, 'ready')
           ON CONFLICT DO UPDATE SET card = ?3, state = iif(state = 'missing', 'ready', state))",
        host_id, card.uuid, encode(card));
  }
}

std::vector<Host> load_hosts(Connection& connection, const std::string& local_host) {
  const auto read_host = [&](const Rows& row) {
    Host host{.id = row.integer("id"),
              .name = row.text("name"),
              .release = row.text("release"),
              .inventory = decode<Inventory>(row.text("inventory")),
              .state = from_name<HostState>(row.text("state"))};
    host.cards = connection.all([&](const Rows& card) { return read_card(card, host.inventory); },
                                "SELECT * FROM cards WHERE host_id = ?", host.id);
    return host;
  };
  return connection.all(read_host, "SELECT * FROM hosts WHERE iif(?1 = '', NOT local, name = ?1) ORDER BY name",
                        local_host);
}

std::int64_t hosts_revision(Connection& connection) {
  return connection.integer("SELECT revision FROM hosts_revision").value();
}

std::optional<std::string> find_agent_id(Connection& connection, const std::string& host) {
  return connection.first([](const Rows& row) { return row.text("agent_id"); },
                          "SELECT agent_id FROM hosts WHERE name = ?", host);
}

void set_host_state(Connection& connection, const std::string& name, HostState state) {
  if (connection.execute("UPDATE hosts SET state = ? WHERE name = ?", state, name) > 0) return;
  const auto known = connection.all([](const Rows& row) { return row.text("name"); }, "SELECT name FROM hosts");
  throw InputError(formatted("there is no host '{}'; {}", shortened(name, 100), suggest_word(name, known)));
}

bool lift_quarantine(Connection& connection, const std::string& uuid) {
  return connection.execute(R"(
      UPDATE cards SET lifted_quarantine = coalesce(
          (SELECT value ->> 'id' FROM hosts, json_each(inventory, '$.quarantines')
           WHERE hosts.id = host_id AND value ->> 'uuid' = ?1), '')
      WHERE uuid = ?1)",
                            uuid) > 0;
}

Strings lifted_quarantines(Connection& connection, const std::string& host) {
  return connection.all(
      [](const Rows& row) { return row.text("lifted_quarantine"); },
      "SELECT lifted_quarantine FROM cards JOIN hosts ON hosts.id = host_id WHERE name = ? AND lifted_quarantine != ''",
      host);
}

void retire(Connection& connection, const std::string& name) {
  if (connection.execute("DELETE FROM hosts WHERE name = ?", name) > 0) return;
  if (connection.execute("DELETE FROM cards WHERE uuid = ?", name) > 0) return;
  const auto known = connection.all([](const Rows& row) { return row.text("name"); },
                                    "SELECT name FROM hosts UNION ALL SELECT uuid FROM cards");
  throw InputError(formatted("there is no host or card '{}'; {}", shortened(name, 100), suggest_word(name, known)));
}

}  // namespace archgrid
