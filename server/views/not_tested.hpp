#pragma once

#include "core/verdict/card_answer.hpp"
#include "server/views/board.hpp"

namespace archgrid {

/// What the passes behind a `yes` do not cover, as phrases: a later commit, other combinations, the very card, other
/// toolkits and drivers, skipped tests, and kernels that never ran.
Strings what_was_not_tested(Connection& connection, const CardQuestion& question, const CardAnswer& answer,
                            const Board& board);

}  // namespace archgrid
