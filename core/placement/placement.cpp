#include "core/placement/placement.hpp"
#include <functional>
#include "core/base/format.hpp"

namespace archgrid {

namespace {

using Kind = Placement::Kind;
using Cards = std::vector<const RememberedCard*>;

/// What a host lacks, given the capability of the card that it would use.
using FindLack = std::function<std::string(const Host&, const std::string& gpu)>;

/// Collects each host's answer; the best one decides.
class Survey {
 public:
  void lacks(const Host& host, const std::string& lack) { lacks_.push_back(formatted("{} {}", host.name, lack)); }
  void is_blocked(std::string obstacle) { obstacles_.push_back(std::move(obstacle)); }

  void can_serve(const Host& host, const std::string& gpu) {
    if (host.state != HostState::active) return is_blocked(formatted("host {} is {}", host.name, name_of(host.state)));
    if (!host.online) return is_blocked(formatted("host {} is offline", host.name));
    if (const auto& problem = host.inventory.problem; !problem.empty())
      return is_blocked(formatted("host {} takes no work: {}", host.name, problem));
    if (takers_.emplace(host.id, gpu).second) taker_names_.push_back(host.name);
  }

  bool is_empty() const { return takers_.empty() && obstacles_.empty() && lacks_.empty(); }

  Placement result() const {
    if (!takers_.empty()) return {Kind::ready, "waiting for its turn on " + first_few(taker_names_, " or "), takers_};
    if (!obstacles_.empty()) return {Kind::blocked, first_few(obstacles_, "; ")};
    return {Kind::unavailable, first_few(lacks_, ". ")};
  }

 private:
  static std::string first_few(Strings items, std::string_view separator) {
    if (items.size() > 4) {
      items[3] = formatted("{} more", items.size() - 3);
      items.resize(4);
    }
    return join(items, separator);
  }

  std::map<std::int64_t, std::string> takers_;
  Strings taker_names_;
  Strings obstacles_;
  Strings lacks_;
};

void survey_cards(const Demand& demand, const FindLack& find_lack, const Host& host, Cards cards, Survey& survey) {
  const auto& gpu = cards.front()->card.capability;
  const auto wanted = static_cast<std::size_t>(demand.tests_on_card() ? demand.gpus : 1);
  if (wanted > 1) std::erase_if(cards, [](const RememberedCard* card) { return is_mig_instance(card->card); });
  if (cards.size() < wanted) {
    return survey.lacks(
        host, formatted("has {} of {}, and the cell needs {}", counted(std::ssize(cards), "card"), gpu, wanted));
  }
  Cards away = cards;
  std::erase_if(away, [](const RememberedCard* card) { return card->state == CardState::ready; });
  const bool has_enough = cards.size() - away.size() >= wanted;

  // A driver that has stopped answering has no version to judge.
  const auto lack = find_lack(host, gpu);
  if (!lack.empty() && (has_enough || !host.inventory.driver.version.empty())) return survey.lacks(host, lack);
  if (has_enough) return survey.can_serve(host, gpu);
  const auto& problem = away.front()->reason.empty() ? host.inventory.driver.problem : away.front()->reason;
  survey.is_blocked(formatted("card {} ({}) of host {} is {}{}", away.front()->card.uuid, away.front()->card.name,
                              host.name, name_of(away.front()->state), problem.empty() ? "" : ": " + problem));
}

/// Empty if no host has the card.
Survey survey_card_hosts(const Demand& demand, const FindLack& find_lack, const std::vector<Host>& hosts) {
  Survey survey;
  for (const auto& host : hosts) {
    std::map<std::string, Cards> by_capability;
    for (const auto& card : host.cards) {
      if (demand.needs_card() && card_suits(demand, card.card)) by_capability[card.card.capability].push_back(&card);
    }
    for (const auto& entry : by_capability) survey_cards(demand, find_lack, host, entry.second, survey);
  }
  return survey;
}

/// The hosts that may have the cell's card behind a broken driver. A card that has gone missing is a known one.
Survey survey_unread_cards(const Code& code, const std::vector<Host>& hosts) {
  Survey survey;
  for (const auto& host : hosts) {
    const auto& driver = host.inventory.driver;
    const bool is_known = host.cards.size() > driver.cards.size();
    if (driver.has_unread_card && !is_known && fit_to_host({}, code, host.inventory, "").lack.empty())
      survey.is_blocked(formatted("host {} has a card that its driver cannot read: {}", host.name, driver.problem));
  }
  return survey;
}

Placement place_without_card(const FindLack& find_lack, const std::vector<Host>& hosts) {
  Survey survey;
  for (const auto& host : hosts) {
    if (const auto lack = find_lack(host, ""); lack.empty()) {
      survey.can_serve(host, "");
    } else {
      survey.lacks(host, lack);
    }
  }
  return survey.result();
}

Placement place_tests(const Demand& demand, const Code& code, const std::vector<Host>& hosts) {
  const auto find_lack = [&](const Host& host, const std::string& /*gpu*/) {
    const auto& build = demand.build;
    if (build && build->lacks.contains(host.name)) return build->lacks.at(host.name);
    auto lack = fit_to_tester(demand, code, host.inventory, build ? build->toolkit : demand.toolkit).lack;
    if (lack.empty() && build && build->work_root != host.inventory.work_root)
      lack = formatted("needs --work-root {}, where the build was made", build->work_root);
    return lack;
  };
  auto placement = survey_card_hosts(demand, find_lack, hosts).result();
  placement.job = Job::test;
  return placement;
}

/// The builders are hosts without cards; failing those, the card's own hosts; and then any.
Placement place_carried(const Demand& demand, const Code& code, const std::vector<Host>& hosts, Placement whole) {
  auto tests = place_tests(demand, code, hosts);
  if (tests.kind == Kind::unavailable) return demand.build && whole.kind == Kind::unavailable ? tests : whole;
  if (tests.kind == Kind::blocked && whole.kind == Kind::ready) return whole;
  if (tests.kind == Kind::blocked || demand.build) return tests;

  Strings roots;
  for (const auto& host : hosts) {
    if (tests.takers.contains(host.id)) roots.push_back(host.inventory.work_root);
  }
  const auto place_build = [&](bool may_have_cards) {
    const auto find_lack = [&](const Host& host, const std::string& /*gpu*/) -> std::string {
      if (!may_have_cards && !host.cards.empty()) return "has cards";
      auto lack = fit_to_host(demand, code, host.inventory, "").lack;
      if (!lack.empty() || contains(roots, host.inventory.work_root)) return lack;
      return formatted("builds for others only with this release and their --work-root, {}", roots.front());
    };
    auto placement = place_without_card(find_lack, hosts);
    placement.job = Job::build;
    return placement;
  };
  if (auto build = place_build(false); build.kind == Kind::ready) return build;
  if (whole.kind != Kind::ready) return place_build(true);
  whole.testers = std::move(tests.takers);
  return whole;
}

}  // namespace

Placement place(const Demand& demand, const Code& code, const std::vector<Host>& hosts) {
  if (hosts.empty()) return {Kind::no_agents, "waiting for an agent: none has registered"};
  const auto find_lack = [&](const Host& host, const std::string& gpu) {
    return fit_to_host(demand, code, host.inventory, gpu).lack;
  };
  if (const auto survey = survey_card_hosts(demand, find_lack, hosts); !survey.is_empty())
    return demand.is_carried ? place_carried(demand, code, hosts, survey.result()) : survey.result();
  if (const auto survey = survey_unread_cards(code, hosts); demand.needs_card() && !survey.is_empty())
    return survey.result();
  if (demand.arch == "native") {
    return {Kind::unavailable, "'native' needs a card, and no host has one; name a target, as with --arch sm_89"};
  }
  return place_without_card(find_lack, hosts);
}

}  // namespace archgrid
