#include "server/views/kernel_views.hpp"

#include "core/base/json.hpp"
#include "server/base/refusal.hpp"
#include "server/store/cells.hpp"
#include "server/store/kernel_uses.hpp"
#include "server/store/runs.hpp"

namespace archgrid {

ARCHGRID_OUTPUT_JSON(CellKernelsView, kernels, next_offset)
ARCHGRID_OUTPUT_JSON(RunKernelsView, kernels, kernels_built, kernels_run, witnessed_cells, uncertain_cells, next_offset)

CellKernelsView cell_kernels_view(Connection& connection, std::int64_t id, const Page& page) {
  found(find_cell(connection, id), "cell", id);
  CellKernelsView view{list_kernel_uses(connection, id, page.offset, page.limit + 1)};
  view.next_offset = page.trim_lookahead(view.kernels);
  return view;
}

RunKernelsView run_kernels_view(Connection& connection, std::int64_t id, const Page& page) {
  const auto run = found(find_whole_run(connection, id), "run", id);
  auto all = list_run_kernels(connection, id);
  RunKernelsView view{.kernels_built = std::ranges::count(all, true, &RunKernel::was_built)};
  view.kernels = coverage_gaps(run, std::move(all));
  view.kernels_run = view.kernels_built - std::ranges::count(view.kernels, "", &RunKernel::only_with);
  view.next_offset = page.cut(view.kernels);
  for (const auto& cell : run.cells) {
    const auto& work = cell.outcome.gpu_work;
    if (work.witnessed) ++view.witnessed_cells;
    if (ran_tests(cell.state()) && !cell.demand.gpus.is_none() && !has_seen_all(work)) ++view.uncertain_cells;
  }
  return view;
}

}  // namespace archgrid
