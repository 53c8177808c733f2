#include "agent/toolkits/card_checkup.hpp"

#include "agent/cards/canary.hpp"
#include "agent/cards/card_locks.hpp"
#include "agent/inventory/driver_probe.hpp"
#include "agent/steps/sanitizer.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

std::optional<HostLack> lack_of_sanitizer(const Toolkit& toolkit, const Card& card) {
  auto command = driver_child({});
  command.argv = under_sanitizer(SanitizerTool::memcheck, {fs::read_symlink("/proc/self/exe"), "canary"});
  command.argv.front() = fs::path(toolkit.root) / "bin/compute-sanitizer";
  command.environment["CUDA_VISIBLE_DEVICES"] = card.uuid;
  const auto answer = capture_process(command);
  return lack_told_by_sanitizer(answer.output + answer.errors);
}

std::optional<Finding> try_card(const Card& card, const DriverInfo& driver, const std::vector<Toolkit>& toolkits) {
  const auto canary = run_canary(card.uuid, {});
  if (canary.state == CanaryState::not_set_up)
    return Finding{FindingKind::broken, canary.lack().reason, canary.command};
  if (canary.state != CanaryState::passed) {
    return Finding{canary.state == CanaryState::failed ? FindingKind::broken : FindingKind::warning,
                   formatted("a small kernel does not run on card {}: {}", card.uuid, canary.reason)};
  }
  for (const auto& toolkit : toolkits) {
    if (!contains(toolkit.libraries, "compute-sanitizer") ||
        !contains(toolkit.capabilities, name_of(card.capability)) ||
        DriverNeed::of_machine_code(toolkit.version).rules_out(driver.versions()))
      continue;
    const auto lack = lack_of_sanitizer(toolkit, card);
    return lack ? std::optional(Finding{FindingKind::warning, formatted("{}. {}", lack->reason, lack->advice)})
                : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Finding> check_cards(const AgentSettings& settings, const DriverReading& reading,
                                 const std::vector<Toolkit>& toolkits) {
  std::vector<Finding> findings;
  for (const auto& card : reading.info.cards) {
    const auto lock = try_lock_file(card_lock_path(card.uuid));
    if (!lock) continue;  // a cell has proven it
    const auto& rivals = reading.conditions.at(card.uuid).users.rivals;
    if (!rivals.empty() && !settings.cards.shares_cards) {
      findings.push_back(
          {FindingKind::warning,
           formatted("card {} is in use by {}; tests wait for that to end, unless you give --share-cards", card.uuid,
                     join(rivals, ", "))});
    } else if (auto finding = try_card(card, reading.info, toolkits)) {
      findings.push_back(std::move(*finding));
    }
  }
  return findings;
}

}  // namespace archgrid
