#pragma once

#include <optional>
#include "core/matrix/matrix.hpp"

namespace archgrid {

/// The top-level keys that read_recipe reads.
const Strings& recipe_keys();
Strings step_keys(Phase phase);

Recipe read_recipe(const Node& document);

/// One script, or a list of its lines.
std::optional<Step> read_setup(const Node& document);

}  // namespace archgrid
