#pragma once

#include "core/model/demand.hpp"
#include "core/model/messages.hpp"

namespace archgrid {

/// Throws InputError for an end that the phase cannot have, or a `passed` that its own tests and evidence do not bear
/// out. `gpu` is the capability that it should have used.
void check_report(const AttemptReport& report, Phase phase, const Demand& demand, const std::string& gpu);

}  // namespace archgrid
