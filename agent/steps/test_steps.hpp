#pragma once

#include "agent/steps/step_runner.hpp"
#include "core/model/outcome.hpp"

namespace archgrid {

/// Runs every test step, even after one has failed, and judges them as `passed` or `failed`. Evidence is left empty.
AttemptResult run_test_steps(const Recipe& recipe, const StepRunner& runner);

}  // namespace archgrid
