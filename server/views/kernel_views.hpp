#pragma once

#include "core/base/json_fwd.hpp"
#include "core/model/gpu_work.hpp"
#include "core/verdict/kernel_coverage.hpp"
#include "server/views/paging.hpp"

namespace archgrid {

class Connection;

/// The kernels that a cell has built or run.
struct CellKernelsView {
  std::vector<KernelUse> kernels;
  NextOffset next_offset;
};

struct RunKernelsView {
  std::vector<RunKernel> kernels;  // those that none of the run's cells ran, or only those with some values
  std::int64_t kernels_built = 0;
  std::int64_t kernels_run = 0;
  std::int64_t witnessed_cells = 0;
  std::int64_t uncertain_cells = 0;  // they may have run more than was seen
  NextOffset next_offset;
};

ARCHGRID_DECLARE_OUTPUT_JSON(CellKernelsView);
ARCHGRID_DECLARE_OUTPUT_JSON(RunKernelsView);

CellKernelsView cell_kernels_view(Connection& connection, std::int64_t id, const Page& page);
RunKernelsView run_kernels_view(Connection& connection, std::int64_t id, const Page& page);

}  // namespace archgrid
