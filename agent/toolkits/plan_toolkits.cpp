#include "agent/toolkits/plan_toolkits.hpp"

#include <set>

#include "agent/inventory/platform.hpp"
#include "agent/inventory/toolkit_search.hpp"
#include "agent/toolkits/toolkit_install.hpp"
#include "core/base/format.hpp"
#include "core/placement/host_match.hpp"

namespace archgrid {

void install_toolkits_for(const Plan& plan, const AgentSettings& settings, const OutputSink& progress) {
  ToolkitFinder finder(settings.toolkit_paths);
  auto toolkits = finder.find();
  std::set<std::pair<std::string, bool>> tried;
  for (const auto& cell : plan.cells) {
    if (cell.demand.cpu && cell.demand.cpu != own_platform().cpu) continue;
    auto demand = cell.demand;
    if (demand.arch.is_native()) demand.arch = Target();
    std::erase_if(demand.needs, [](const std::string& need) {
      return !is_part_of_cuquantum(need) && !contains(math_libraries(), need);
    });
    const auto match = match_builder(demand, {Source{SourceKind::snapshot}}, {.toolkits = toolkits}, std::nullopt);
    const auto version = toolkit_to_install(demand, demand.arch.named());
    const bool needs_cuquantum = std::ranges::any_of(demand.needs, is_part_of_cuquantum);
    const bool is_met = !match.obstacle && (!cell.demand.arch.is_native() || !toolkits.empty());
    if (cell.unsupported || is_met || !tried.emplace(version, needs_cuquantum).second) continue;
    try {
      const auto request = ToolkitRequest::for_version(version);
      const auto* existing = needs_cuquantum ? request.first_match(toolkits) : nullptr;
      const auto toolkit = existing != nullptr ? *existing : install_toolkit(request, progress).toolkit;
      if (needs_cuquantum) install_cuquantum(toolkit, progress);
    } catch (const std::runtime_error& error) {
      progress(formatted("{}\n", error.what()));
    }
    toolkits = finder.find();
  }
}

}  // namespace archgrid
