#include "core/base/json.hpp"
#include "core/base/quantities.hpp"
#include "core/display/gpu_work_text.hpp"
#include "server/pages/pages.hpp"
#include "server/pages/parts.hpp"
#include "server/pages/render.hpp"
#include "server/store/cells.hpp"
#include "server/store/runs.hpp"
#include "server/views/kernel_views.hpp"
#include "server/views/stored_matrix.hpp"

namespace archgrid {
namespace {

Page page_of(const Request& request) { return request.page(1000, 10'000); }

/// Kernels come in order, so each goes into the last section and family, or starts a new one.
void add_kernel(Json& sections, const std::string& title, const std::string& family, Json kernel) {
  if (sections.empty() || sections.back()["title"] != title)
    sections.push_back(
        {{"title", title}, {"shows_launches", kernel.contains("launches")}, {"families", Json::array()}});
  auto& families = sections.back()["families"];
  if (families.empty() || families.back()["family"] != family) families.push_back({{"family", family}});
  auto& kernels = families.back()["kernels"];
  kernels.push_back(std::move(kernel));
  families.back()["variants"] = kernels.size() > 1 ? counted(std::ssize(kernels), "variant") : "";
}

Json kernel_part(const KernelUse& kernel) {
  if (kernel.launches == 0) return {{"name", kernel.name}};
  Strings shapes{describe(kernel.smallest)};
  if (kernel.largest != kernel.smallest) shapes.push_back("to " + describe(kernel.largest));
  const auto shared_bytes = kernel.static_shared_bytes + kernel.dynamic_shared_bytes;
  return {{"name", kernel.name},
          {"launches", kernel.launches},
          {"shapes", shapes},
          {"registers", kernel.registers},
          {"shared_memory", shared_bytes == 0 ? "none" : describe_bytes(shared_bytes)}};
}

const char* section_of(const KernelUse& kernel, const GpuWork& work) {
  if (!kernel.was_built) return "Other kernels that ran: from libraries, or compiled at run time";
  if (kernel.launches > 0) return "Built, and ran";
  return has_seen_all(work) ? "Built, and never ran" : "Built, and not seen to run";
}

}  // namespace

Response cell_kernels_page(Context& context, const Request& request) {
  return context.database.read([&](Connection& connection) {
    const auto view = cell_kernels_view(connection, request.id(), page_of(request));
    const auto cell = find_cell(connection, request.id()).value();
    const auto run = find_run(connection, cell.run_id).value();
    auto sections = Json::array();
    for (const auto& kernel : view.kernels)
      add_kernel(sections, section_of(kernel, cell.outcome.gpu_work), kernel.family, kernel_part(kernel));
    const Json data{{"tabs", tabs_part(run.project)},
                    {"cell", cell_part(cell, cell_names(connection, run.id))},
                    {"run_id", run.id},
                    {"coverage", describe_gpu_work(cell)},
                    {"sections", sections},
                    {"pager", pager_part(request, page_of(request), view.next_offset)}};
    return render_page("cell_kernels", formatted("Kernels of cell {}", cell.id), data);
  });
}

Response run_kernels_page(Context& context, const Request& request) {
  return context.database.read([&](Connection& connection) {
    const auto view = run_kernels_view(connection, request.id(), page_of(request));
    const auto run = find_run(connection, request.id()).value();
    auto sections = Json::array();
    for (const auto& kernel : view.kernels) {
      const auto title = kernel.only_with.empty() ? "No cell ran these" : "Ran only with " + kernel.only_with;
      add_kernel(sections, title, kernel.family, {{"name", kernel.name}, {"is_other", !kernel.was_built}});
    }
    const Json data{{"tabs", tabs_part(run.project)},
                    {"run", run_part(connection, run)},
                    {"kernels_built", view.kernels_built},
                    {"kernels_run", view.kernels_run},
                    {"is_witnessed", view.witnessed_cells > 0},
                    {"uncertain", view.uncertain_cells > 0 ? counted(view.uncertain_cells, "cell") : ""},
                    {"sections", sections},
                    {"pager", pager_part(request, page_of(request), view.next_offset)}};
    return render_page("run_kernels", formatted("Kernels of run {}", run.id), data);
  });
}

}  // namespace archgrid
