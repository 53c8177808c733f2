#pragma once

#include <optional>
#include "core/base/names.hpp"
#include "core/cuda/arch.hpp"
#include "core/model/run.hpp"

namespace archgrid {

/// "Will it run on mine?" The versions may be empty.
struct CardQuestion {
  Arch gpu;
  std::string toolkit;
  std::string driver;
  const CardModel* model = nullptr;  // if the question names one
};

ARCHGRID_ENUM(Answer, yes, probably, partly, no, unknown);

/// From the surest down.
ARCHGRID_ENUM(Basis, tested, rehearsed, inferred, unknown);

/// What one cell says.
struct CardFinding {
  std::int64_t cell_id = 0;
  Values values;
  Answer answer = Answer::unknown;
  Basis basis = Basis::unknown;
  std::string reason;
  bool witnessed = false;  // its tests were seen to work on such a card
};

struct CardAnswer {
  Answer answer = Answer::unknown;
  Basis basis = Basis::unknown;
  std::string reason;
  Strings notes;
  Strings not_tested;  // what a `yes` does not cover; the server's view adds it
  Strings flags;  // lines that build for the card; none if the toolkit cannot, or the project ignores the usual ones
  std::optional<std::int64_t> flags_cell_id;  // the cell that has worked with them; none for the usual flags
  std::vector<CardFinding> findings;
};
ARCHGRID_DECLARE_JSON(CardFinding);
ARCHGRID_DECLARE_JSON(CardAnswer);

/// Only tests on a card of the same capability, with the toolkit that was asked about, give a `yes`.
/// A rehearsal counts where no such test has.
CardAnswer answer_for_card(const CardQuestion& question, const std::vector<Cell>& cells);

}  // namespace archgrid
