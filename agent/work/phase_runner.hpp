#pragma once

#include "agent/host_monitor.hpp"
#include "agent/work/phase_order.hpp"
#include "core/base/secret_masker.hpp"

namespace archgrid {

/// Runs the phase on this machine. A fault of the host is reported as `error`, never thrown.
PhaseResult run_phase(const AgentSettings& settings, HostMonitor& monitor, const PhaseOrder& order,
                      const PhaseChannel& channel);

/// Masks the token and the owner's secrets.
SecretMasker masker_for(const AgentSettings& settings);

/// Whether the build could install what the tests use outside its work folder, as `pip install` does. Another build
/// would then replace that, so such a build is never kept, and none starts before its tests have ended.
bool may_test_outside_folder(const AgentSettings& settings, const Matrix& matrix);

}  // namespace archgrid
