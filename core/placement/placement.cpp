#include "core/placement/placement.hpp"

namespace archgrid {

namespace {

using Kind = Placement::Kind;
using Cards = std::vector<const RememberedCard*>;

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

void survey_cards(const Demand& demand, const Code& code, const Host& host, Cards cards, Survey& survey) {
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
  const auto fit = fit_to_host(demand, code, host.inventory, gpu);
  if (!fit.lack.empty() && (has_enough || !host.inventory.driver.version.empty())) return survey.lacks(host, fit.lack);
  if (has_enough) return survey.can_serve(host, gpu);
  const auto& problem = away.front()->reason.empty() ? host.inventory.driver.problem : away.front()->reason;
  survey.is_blocked(formatted("card {} ({}) of host {} is {}{}", away.front()->card.uuid, away.front()->card.name,
                              host.name, name_of(away.front()->state), problem.empty() ? "" : ": " + problem));
}

}  // namespace

Placement place(const Demand& demand, const Code& code, const std::vector<Host>& hosts) {
  if (hosts.empty()) return {Kind::no_agents, "waiting for an agent: none has registered"};
  Survey survey;
  for (const auto& host : hosts) {
    std::map<std::string, Cards> by_capability;
    for (const auto& card : host.cards) {
      if (demand.needs_card() && card_suits(demand, card.card)) by_capability[card.card.capability].push_back(&card);
    }
    for (const auto& entry : by_capability) survey_cards(demand, code, host, entry.second, survey);
  }
  if (!survey.is_empty()) return survey.result();
  if (demand.arch == "native") {
    return {Kind::unavailable, "'native' needs a card, and no host has one; name a target, as with --arch sm_89"};
  }
  for (const auto& host : hosts) {
    const auto fit = fit_to_host(demand, code, host.inventory, "");
    if (fit.lack.empty()) {
      survey.can_serve(host, "");
    } else {
      survey.lacks(host, fit.lack);
    }
  }
  return survey.result();
}

}  // namespace archgrid
