#pragma once

#include "agent/steps/step_runner.hpp"

namespace archgrid {

/// Makes the runner leave out what it can of the other tests: whole steps if the tests are steps, and else those of
/// `gtest` steps, ctest and pytest. The caller must bear that the tests behave otherwise alone, or do not run.
void narrow_tests(const Strings& tests, const Recipe& recipe, StepRunner& runner);

}  // namespace archgrid
