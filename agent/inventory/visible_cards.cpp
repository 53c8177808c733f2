#include "agent/inventory/visible_cards.hpp"

#include <algorithm>
#include <set>

namespace archgrid {
namespace {

using Readings = std::vector<const CardReading*>;

Readings cards_named(const std::vector<CardReading>& cards, std::string_view entry) {
  const auto index = parse_integer(entry);
  if (!index && !entry.starts_with("GPU-") && !entry.starts_with("MIG-")) return {};
  Readings matches;
  Readings unidentified;
  std::set<std::string> matched_uuids;
  for (const auto& reading : cards) {
    if (entry == reading.older_name) return {&reading};
    const auto& card = reading.card;
    const auto& uuid = is_mig_instance(card) && !entry.starts_with("MIG-") ? card.parent_uuid : card.uuid;
    if (!index && uuid.empty()) unidentified = {&reading};
    if (index ? *index != reading.index : !uuid.starts_with(entry)) continue;
    matches.push_back(&reading);
    matched_uuids.insert(uuid);
  }
  if (matched_uuids.size() > 1) return {};
  // The entry may mean a card too broken to give its UUID, which must not hide those that follow.
  return matches.empty() ? unidentified : matches;
}

}  // namespace

VisibleCards visible_cards(const std::vector<CardReading>& cards, std::string_view selection) {
  std::set<const CardReading*> chosen;
  VisibleCards visible;
  for (const auto& entry : split(selection, ",")) {
    const auto named = cards_named(cards, trim(entry));
    visible.is_cut_short = named.empty();
    if (visible.is_cut_short) break;
    for (const auto* reading : named) {
      if (chosen.insert(reading).second) visible.cards.push_back(*reading);
    }
  }
  return visible;
}

}  // namespace archgrid
