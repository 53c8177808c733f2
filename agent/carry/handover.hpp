#pragma once

#include "agent/steps/step_runner.hpp"
#include "core/model/artifact.hpp"
#include "core/model/obstacle.hpp"
#include "core/model/outcome.hpp"

namespace archgrid {

// Both ends of a build's way to tests on another machine.

/// Notes in the record what its `linked_files` and the test steps take from this machine.
void record_needs(BuildRecord& record, const Recipe& recipe, const StepRunner& runner);

/// Writes the carried files, with the source's own libraries that they load. Throws InputError if it cannot carry them.
Artifact make_artifact(const fs::path& target, BuildRecord record, const Recipe& recipe, const StepRunner& runner,
                       bool is_for_bundle);

/// What this machine's loader lacks and the builder's had. Puts the libraries that it finds in the record's evidence.
std::optional<Obstacle> obstacle_to_loading(BuildRecord& record, const StepRunner& runner);

/// A program of the builder's that the failed tests could not find.
std::optional<Obstacle> obstacle_behind_failure(const BuildRecord& record, const Outcome& failure);

}  // namespace archgrid
