#pragma once

#include "core/model/notice.hpp"
#include "server/access/caller.hpp"
#include "server/base/settings.hpp"
#include "server/views/board.hpp"

namespace archgrid {

class Connection;

/// Of a project, or of the entry of --repositories that names its file.
bool is_about(const Notice& notice, const Project& project);

/// The troubles that last, and that the caller may know of; newest first.
std::vector<Notice> visible_troubles(Connection& connection, const ServerSettings& settings, const Caller& caller);

/// Whether a run of the board's branch is due, and cannot start.
bool is_stale(Connection& connection, const Board& board);

}  // namespace archgrid
