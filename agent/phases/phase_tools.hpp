#pragma once

#include "agent/phases/phase_steps.hpp"

namespace archgrid {

/// Gives the runner its surroundings and environment: the cell's image, its toolkit, what its setup leaves, and its
/// compiler, in that order. Throws LackingHost or UnsupportedCell if the tools that it ends with are not the cell's.
/// A test phase that has nothing to run or look for is left without surroundings, until it has its cards.
void set_up_tools(PhaseSteps& steps, Phase phase, const StepNeeds& needs);

}  // namespace archgrid
