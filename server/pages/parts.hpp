#pragma once

#include <optional>
#include <string>

#include "core/base/json.hpp"
#include "core/display/cell_look.hpp"
#include "core/display/cell_names.hpp"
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

Json look_part(const CellLook& look);

/// It sets a witnessed pass apart from the others.
Json look_part(const Cell& cell);

/// Its id and its title; null for none.
Json cause_part(std::optional<Cause> cause);

/// An age to read, and the exact time.
Json time_part(std::optional<std::int64_t> time_ms);

/// A cell in a list: its name, look and reason.
Json cell_part(const Cell& cell, const CellNames& names);

Json source_part(Connection& connection, const Project& project, const Source& source);

/// Its branch, and whatever makes it no ordinary run of that branch.
Strings facts_of(const Run& run);

Json run_part(Connection& connection, const Run& run);
Json runs_part(Connection& connection, const std::vector<Run>& runs);
Json trouble_part(const Notice& notice);
Json changes_part(Comparison comparison, const CellNames& names, const Request& request);

/// The links between a project's pages. `current` is the last word of a page's path.
Json tabs_part(const Project& project, const std::string& ref = "", const std::string& current = "none");

/// Links to the neighbouring pages of a list; null if there is only one. `name` is the offset's parameter.
Json pager_part(const Request& request, const Page& page, NextOffset next_offset, const std::string& name = "offset");

/// "850 ms", "4.2 s", "12 min".
std::string describe_duration(std::int64_t duration_ms);

}  // namespace archgrid
