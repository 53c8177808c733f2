#pragma once

#include "core/base/format.hpp"
#include "core/base/strings.hpp"

namespace archgrid {

/// At most `limit` items, and in place of the rest one more: "and 3 more", after `bullet`.
inline Strings first_few(Strings items, std::size_t limit, std::string_view bullet = {}) {
  if (const auto count = items.size(); count > limit) {
    items.resize(limit);
    items.push_back(formatted("{}and {} more", bullet, count - limit));
  }
  return items;
}

}  // namespace archgrid
