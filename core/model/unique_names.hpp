#pragma once

#include <algorithm>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/base/format.hpp"

namespace archgrid {

/// The second item of one name becomes "name (2)".
template <typename Item>
void make_names_unique(std::vector<Item>& items) {
  // Mostly none repeats, which takes far less memory to tell.
  std::vector<std::size_t> hashes;
  hashes.reserve(items.size());
  for (const auto& item : items) hashes.push_back(std::hash<std::string>()(item.name));
  std::ranges::sort(hashes);
  if (std::ranges::adjacent_find(hashes) == hashes.end()) return;

  std::unordered_map<std::string, int> uses;
  for (auto& item : items) {
    const auto name = item.name;
    int& count = uses[name];
    if (++count == 1) continue;
    while (!uses.emplace(item.name = formatted("{} ({})", name, count), 1).second) ++count;
  }
}

}  // namespace archgrid
