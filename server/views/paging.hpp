#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

namespace archgrid {

/// Where the next part of a list starts; empty after the last.
using NextOffset = std::optional<std::int64_t>;

/// A part of a long list.
struct Page {
  std::int64_t offset = 0;
  std::int64_t limit = 0;

  /// Keeps this page of a whole list, and returns the offset of the next.
  template <typename Item>
  NextOffset cut(std::vector<Item>& items) const {
    items.erase(items.begin(), items.begin() + std::min<std::int64_t>(offset, std::ssize(items)));
    return trim_lookahead(items);
  }

  /// The same for a list that starts at `offset`, and was read with one item more than `limit`.
  template <typename Item>
  NextOffset trim_lookahead(std::vector<Item>& items) const {
    if (std::ssize(items) <= limit) return std::nullopt;
    items.erase(items.begin() + limit, items.end());
    return offset + limit;
  }
};

}  // namespace archgrid
