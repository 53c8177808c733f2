#pragma once

#include <optional>
#include <string>

#include "core/base/json.hpp"
#include "core/model/notice.hpp"
#include "core/model/run.hpp"
#include "server/http/message.hpp"
#include "server/views/board.hpp"
#include "server/views/comparison.hpp"

namespace archgrid {

// Template data that several pages share.

/// A list with the part of each item.
template <typename Items, typename MakePart>
Json parts_of(const Items& items, const MakePart& make_part) {
  auto parts = Json::array();
  for (const auto& item : items) parts.push_back(make_part(item));
  return parts;
}

Json look_part(const Cell& cell);

/// An age to read, and the exact time.
Json time_part(std::optional<std::int64_t> time_ms);

/// A cell in a list: its combination, look and reason.
Json cell_part(const Cell& cell, const Strings& keys);

Json run_part(const Run& run);
Json trouble_part(const Notice& notice);
Json grid_part(const Board& board, const Request& request);
Json changes_part(Comparison comparison, const Strings& keys, const Request& request);

/// The links between a project's pages. `current` is the last word of a page's path.
Json tabs_part(const Project& project, const std::string& ref = "", const std::string& current = "none");

/// Links to the neighbouring pages of a list; null if there is only one. `name` is the offset's parameter.
Json pager_part(const Request& request, const Page& page, NextOffset next_offset, const std::string& name = "offset");

/// "850 ms", "4.2 s", "12 min".
std::string describe_duration(std::int64_t duration_ms);

}  // namespace archgrid
