#pragma once

#include "core/verdict/card_answer.hpp"
#include "server/store/database.hpp"
#include "server/views/board.hpp"

namespace archgrid {

/// A `yes` rests on one commit: the newest that has a result for the card. A failure stands until it is tried again.
CardAnswer answer_on_board(const CardQuestion& question, const Board& board);

/// That answer, with what a `yes` leaves untested, and the project's own build command if one of its cells has worked.
CardAnswer card_view(Connection& connection, const CardQuestion& question, const Board& board);

}  // namespace archgrid
