#pragma once

#include <optional>

#include "agent/base/host_lack.hpp"
#include "agent/phases/phase_steps.hpp"

namespace archgrid {

/// What the host lacks, where that and not the code explains a failed build or test. A failure that the matrix expects
/// by its cause stays one.
std::optional<HostLack> lack_behind_failure(const PhaseSteps& steps, const Outcome& failure);

}  // namespace archgrid
