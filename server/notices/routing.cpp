#include "server/notices/routing.hpp"

#include <set>
#include "server/store/hosts.hpp"

namespace archgrid {

std::vector<const RepositoryRule*> rules_concerned(Connection& connection, const ServerSettings& settings,
                                                   const NoticeSubject& subject) {
  Strings allowed;
  for (const auto& host : subject.host.empty() ? std::vector<Host>() : load_hosts(connection, subject.host))
    allowed = host.inventory.allowed_repositories;
  const auto is_of_file = [&](const RepositoryRule& rule) {
    return rule.repository == subject.repository && rule.matrix_path == subject.matrix_path;
  };
  const bool has_own_rule = std::ranges::any_of(settings.github.rules, is_of_file);
  std::vector<const RepositoryRule*> rules;
  for (const auto& rule : settings.github.rules) {
    const bool is_of_project = has_own_rule ? is_of_file(rule) : rule.repository == subject.repository;
    if (is_of_project || rule.key() == subject.rule_key || is_repository_allowed(rule.url, allowed))
      rules.push_back(&rule);
  }
  return rules;
}

std::vector<Address> addresses_for(Connection& connection, const ServerSettings& settings, const Notice& notice) {
  auto addresses = notice.kind == NoticeKind::trial ? settings.all_addresses() : settings.notify.addresses;
  for (const auto* rule : rules_concerned(connection, settings, notice.subject))
    addresses.insert(addresses.end(), rule->notify.begin(), rule->notify.end());
  std::set<std::string> seen;
  std::erase_if(addresses, [&](const Address& address) { return !seen.insert(address.sha256()).second; });
  return addresses;
}

}  // namespace archgrid
