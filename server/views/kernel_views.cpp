#include "server/views/kernel_views.hpp"

#include "core/base/json.hpp"
#include "server/refusal.hpp"
#include "server/store/cells.hpp"
#include "server/store/kernel_uses.hpp"
#include "server/store/runs.hpp"

namespace archgrid {

Json cell_kernels_view(Connection& connection, std::int64_t id, const Page& page) {
  found(find_cell(connection, id), "cell", id);
  auto kernels = list_kernel_uses(connection, id, page.offset, page.limit + 1);
  const auto next_offset = page.trim_lookahead(kernels);
  return {{"kernels", kernels}, {"next_offset", next_offset}};
}

Json run_kernels_view(Connection& connection, std::int64_t id, const Page& page) {
  const auto run = found(find_whole_run(connection, id), "run", id);
  auto all = list_run_kernels(connection, id);
  const auto built = std::ranges::count(all, true, &RunKernel::was_built);
  auto kernels = coverage_gaps(run, std::move(all));
  const auto never_run = std::ranges::count(kernels, "", &RunKernel::only_with);
  const auto next_offset = page.cut(kernels);
  const auto is_witnessed = [](const Cell& cell) { return cell.gpu_work.witnessed; };
  const auto is_uncertain = [](const Cell& cell) {
    return ran_tests(cell.state) && cell.demand.gpus > 0 && !has_seen_all(cell.gpu_work);
  };
  return {{"kernels", kernels},
          {"kernels_built", built},
          {"kernels_run", built - never_run},
          {"witnessed_cells", std::ranges::count_if(run.cells, is_witnessed)},
          {"uncertain_cells", std::ranges::count_if(run.cells, is_uncertain)},
          {"next_offset", next_offset}};
}

}  // namespace archgrid
