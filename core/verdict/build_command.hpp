#pragma once

#include <vector>

#include "core/base/strings.hpp"
#include "core/matrix/matrix.hpp"
#include "core/model/run.hpp"
#include "core/verdict/card_answer.hpp"

namespace archgrid {

/// The cell whose build is the best model for one for this card: it made code for the target that it was given, or for
/// this card. Null if there is none.
const Cell* cell_to_imitate(const CardQuestion& question, const std::vector<Cell>& cells);

/// That cell's setup and build steps, as lines for a shell without archgrid, with the card as their target.
Strings build_command(const Matrix& matrix, const Cell& cell, Arch card);

}  // namespace archgrid
