#pragma once

#include <optional>

#include "agent/base/host_lack.hpp"
#include "agent/phases/phase_steps.hpp"

namespace archgrid {

/// Whether the matrix expects a failure of this cause.
bool is_cause_expected(const PhaseSteps& steps, const Outcome& failure);

/// What the host lacks, where that and not the code explains a failed build or test. A failure that the matrix expects
/// by its cause stays one.
std::optional<HostLack> lack_behind_failure(const PhaseSteps& steps, const Outcome& failure);

}  // namespace archgrid
