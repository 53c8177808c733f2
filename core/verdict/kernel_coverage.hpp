#pragma once

#include "core/model/run.hpp"

namespace archgrid {

struct RunKernel {
  std::string name;
  std::string family;
  bool was_built = false;              // by any cell
  std::vector<std::int64_t> cell_ids;  // of those that ran it
  std::string only_with;               // such as "cuquantum=off"; empty if no cell ran it
};
ARCHGRID_DECLARE_JSON(RunKernel);

/// Keeps the kernels that no cell ran, and after them those that ran only with some values of a key. Libraries pick
/// their kernels by card and release, so for theirs only the project's own options count.
std::vector<RunKernel> coverage_gaps(const Run& run, std::vector<RunKernel> kernels);

}  // namespace archgrid
