#pragma once

#include "agent/base/settings.hpp"
#include "agent/phases/phase_order.hpp"
#include "agent/phases/phase_steps.hpp"
#include "core/model/outcome.hpp"

namespace archgrid {

/// Builds, inspects what that has made, and readies it for its destination. Throws for a fault of the host.
AttemptResult run_build(PhaseSteps& steps, const BuildOrder& order);

/// Whether the build could install what the tests use outside its work folder, as `pip install` does. Another build
/// would then replace that, so such a build is never kept, and none starts before its tests have ended.
bool may_test_outside_folder(const AgentSettings& settings, const PreparedCell& cell);

}  // namespace archgrid
