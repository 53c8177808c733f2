#pragma once

#include "core/base/json_fwd.hpp"
#include "server/http/message.hpp"
#include "server/views/board.hpp"

namespace archgrid {

/// The board's table, arranged as the request asks. Null for a board without cells.
Json grid_part(const Board& board, const Request& request);

/// The start of the digest that the cell has tested, and whether that is behind. Null on the board of one run.
Json tested_source_part(const Board& board, const Cell& cell);

}  // namespace archgrid
