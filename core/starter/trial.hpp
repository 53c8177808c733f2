#pragma once

#include <string>

#include "core/starter/project_tree.hpp"
#include "core/starter/starter_matrix.hpp"

namespace archgrid {

/// Whether a whole cell would take too long for a first look.
bool is_slow_to_build(const ProjectTree& tree, const ProjectGuess& guess);

/// A matrix with the starter's subset `quick` as its one cell. It stops the starter's build at the first object that
/// has a kernel, has that object inspected, and runs no tests.
std::string first_object_matrix(const Starter& starter);

}  // namespace archgrid
