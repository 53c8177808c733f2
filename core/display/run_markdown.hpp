#pragma once

#include "core/model/run.hpp"

namespace archgrid {

struct RunMarkdownOptions {
  std::string server_url;  // for links; empty for none
  std::vector<std::int64_t> newly_broken_cells;
  bool quotes_logs = true;
  std::size_t max_bytes = 0;  // what does not fit is left out whole, and the text says so
};

/// A run for GitHub: the verdict, what is newly broken, the grid, and causes with their fixes.
std::string run_markdown(const Run& run, const RunMarkdownOptions& options);

}  // namespace archgrid
