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

}  // namespace archgrid
