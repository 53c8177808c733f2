#pragma once

#include "core/cuda/arch.hpp"
#include "core/model/demand.hpp"
#include "core/model/job.hpp"
#include "core/model/outcome.hpp"

namespace archgrid {

/// Throws InputError for an end that the phase cannot have, or a `passed` that its own tests and evidence do not bear
/// out. `gpu` is the capability that it should have used.
void check_result(const AttemptResult& result, Phase phase, const Demand& demand, const std::optional<Arch>& gpu);

/// Throws InputError unless the result has an artifact if, and only if, it ends a build that is carried.
void check_artifact(const AttemptResult& result, JobKind job);

/// The capability that contributed tests say they have used.
std::optional<Arch> contributed_gpu(const Outcome& outcome);

/// check_result for tests whose card nobody has chosen.
void check_contributed_result(const AttemptResult& result, const Values& values, const Demand& demand);

}  // namespace archgrid
