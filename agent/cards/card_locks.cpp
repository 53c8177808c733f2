#include "agent/cards/card_locks.hpp"

#include <set>

namespace archgrid {

/// Not below the work root, which two agents may set differently.
fs::path card_lock_path(const std::string& uuid) { return "/var/tmp/archgrid-card-" + uuid + ".lock"; }

bool PlaceInLine::advance(const std::vector<Card>& cards) {
  std::set<std::string> uuids;
  for (const auto& card : cards) uuids.insert(card.uuid);
  // Taken in one order, and none is kept beyond a gap, so two cells never wait for each other.
  auto before = std::exchange(places_, {});
  for (const auto& uuid : uuids) {
    auto place = before.contains(uuid) ? std::move(before.at(uuid))
                                       : try_lock_file(card_lock_path(uuid).replace_extension(".line"));
    if (!place) break;
    places_.emplace(uuid, std::move(*place));
  }
  return places_.size() == uuids.size();
}

}  // namespace archgrid
