#pragma once

#include <memory>
#include <vector>

#include "agent/cards/held_cards.hpp"
#include "agent/phases/phase_order.hpp"
#include "agent/phases/phase_steps.hpp"
#include "core/model/outcome.hpp"
#include "process/interactive.hpp"

namespace archgrid {

/// Takes the cell's cards, runs its tests under the witness, and examines the cards. Throws for a fault of the host.
AttemptResult run_tests(PhaseSteps& steps, const TestOrder& order);

// What comes before the first test step, in this order. A shell goes the same way.

void set_up_test_tools(PhaseSteps& steps);

/// Waits for the cell's cards, and names them in the log and the evidence.
std::unique_ptr<HeldCards> hold_cards(PhaseSteps& steps);

/// Gives the runner the environment and the surroundings that have these cards.
void prepare_tests(PhaseSteps& steps, const std::vector<Card>& cards, const fs::path& cupti,
                   InputKind input = InputKind::none);

}  // namespace archgrid
