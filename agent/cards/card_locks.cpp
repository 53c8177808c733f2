#include "agent/cards/card_locks.hpp"

#include <re2/re2.h>
#include <sys/stat.h>
#include <fstream>
#include <set>

#include "agent/inventory/card_users.hpp"

namespace archgrid {

/// Not below the work root, which two agents may set differently.
fs::path card_lock_path(const std::string& uuid) { return "/var/tmp/archgrid-card-" + uuid + ".lock"; }

std::string holder_of(const std::vector<Card>& cards) {
  static const RE2 held(R"(^\d+: FLOCK +\w+ +WRITE +([1-9]\d*) \w+:\w+:(\d+) )");
  std::set<std::uint64_t> inodes;
  for (const auto& card : cards) {
    if (struct stat lock{}; stat(card_lock_path(card.uuid).c_str(), &lock) == 0) inodes.insert(lock.st_ino);
  }
  std::ifstream locks("/proc/locks");
  for (std::string line; std::getline(locks, line);) {
    unsigned holder = 0;
    if (std::uint64_t inode = 0; RE2::PartialMatch(line, held, &holder, &inode) && inodes.contains(inode))
      return describe_process(holder);
  }
  return "another archgrid";
}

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
