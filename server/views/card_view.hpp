#pragma once

#include "core/verdict/card_answer.hpp"
#include "server/store/database.hpp"
#include "server/views/board.hpp"

namespace archgrid {

/// The answer, with the project's own build command if one of its cells has worked.
CardAnswer card_view(Connection& connection, const CardQuestion& question, const Board& board);

}  // namespace archgrid
