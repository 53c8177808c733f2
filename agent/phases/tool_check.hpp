#pragma once

#include <vector>

#include "agent/base/host_lack.hpp"
#include "agent/phases/phase_steps.hpp"
#include "agent/steps/tool_probe.hpp"

// Holds the tools that a setup or an image has brought to what the cell asks for. A mismatch is never the code's.
namespace archgrid {

/// Throws LackingHost, or UnsupportedCell for an image whose toolkit lacks the target.
void check_toolkit(const PhaseSteps& steps, Phase phase, const ToolsInside& inside);

/// Throws LackingHost unless there is one, and all are the cell's.
void check_compilers(const PhaseSteps& steps, const std::vector<Compiler>& in_use);

/// For a cell whose compiler is not among those that were found.
HostLack lack_of_compiler(const PhaseSteps& steps, const std::vector<Compiler>& found);

}  // namespace archgrid
