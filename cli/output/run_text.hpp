#pragma once

#include <string>

#include "core/model/run.hpp"

namespace archgrid {

/// "toolkit=13 arch=sm_90", or the project's name where the matrix has no keys.
std::string cell_label(const Run& run, const Cell& cell);

/// "passed 12 tests", "failed, as expected".
std::string state_text(const Cell& cell);

/// The grid, the lines that matter for each cell that went wrong, and the verdict.
/// With a `server_url`, cells link to their pages. `data` is the folder of a local run, which is empty for the
/// default one. Without it the results are not kept, so no command for them is shown.
std::string run_text(const Run& run, const std::string& server_url, const std::optional<std::string>& data);

}  // namespace archgrid
