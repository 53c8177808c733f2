#pragma once

#include "agent/base/settings.hpp"
#include "core/matrix/plan.hpp"
#include "process/process.hpp"

namespace archgrid {

/// Installs the toolkits, and cuQuantum, that the plan's cells need and the host lacks. One that cannot be installed is
/// told to `progress`, and leaves its cells `unavailable`.
void install_toolkits_for(const Plan& plan, const AgentSettings& settings, const OutputSink& progress);

}  // namespace archgrid
