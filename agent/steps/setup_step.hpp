#pragma once

#include <set>
#include <string>

#include "agent/steps/step_runner.hpp"
#include "core/matrix/matrix.hpp"

namespace archgrid {

using VariableNames = std::set<std::string>;

/// Runs the script where the steps run, and gives the runner the environment that it leaves, except for what makes the
/// cell: its values, target and cards. Returns the variables that it has set or changed. A failure may be the host's as
/// well as the script's, so it throws LackingHost.
VariableNames run_setup(const Step& setup, StepRunner& runner, const std::string& host);

}  // namespace archgrid
