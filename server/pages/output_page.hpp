#pragma once

#include "core/base/json_fwd.hpp"
#include "server/store/output_files.hpp"

namespace archgrid {

class Connection;
struct Cell;

/// A cell's outputs, with the first few texts and images in place. Null if it has kept nothing and left nothing out.
Json outputs_part(Connection& connection, const OutputFiles& files, const Cell& cell);

}  // namespace archgrid
