#pragma once

#include "agent/steps/result_files.hpp"
#include "agent/steps/step_runner.hpp"

namespace archgrid {

/// One go at a test step that is a script. Its tests are those in the result files that it writes; in a cell that has
/// no `results`, the step itself is the one test.
StepResult run_script_step(const Step& step, const StepRunner& runner, ResultFiles& files);

}  // namespace archgrid
