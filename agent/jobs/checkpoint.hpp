#pragma once

#include "agent/phases/phase_order.hpp"
#include "core/base/json_fwd.hpp"
#include "core/model/artifact.hpp"

namespace archgrid {

/// What the next agent needs to go on with a cell whose phases outlast this one.
struct Checkpoint {
  PreparedCell cell;
  BuildRecord record;                          // once the cell is built
  Strings newer_commits;                       // for its results
  std::optional<std::vector<Commit>> commits;  // likewise
};

ARCHGRID_DECLARE_JSON(Checkpoint);

}  // namespace archgrid
