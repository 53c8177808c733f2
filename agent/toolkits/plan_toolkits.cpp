#include "agent/toolkits/plan_toolkits.hpp"

#include <set>

#include "agent/inventory/compiler_search.hpp"
#include "agent/inventory/platform.hpp"
#include "agent/inventory/toolkit_search.hpp"
#include "agent/toolkits/compiler_install.hpp"
#include "agent/toolkits/toolkit_install.hpp"
#include "core/base/format.hpp"
#include "core/placement/compiler_match.hpp"
#include "core/placement/host_match.hpp"

namespace archgrid {

namespace {

/// An image is expected to bring its own tools.
bool may_use_own_tools(const PlannedCell& cell) {
  const auto& demand = cell.demand;
  return !cell.unsupported && demand.image.empty() && (!demand.cpu || demand.cpu == own_platform().cpu);
}

void install_compilers_for(const Plan& plan, const OutputSink& progress) {
  CompilerFinder finder;
  auto compilers = finder.find();
  std::set<CompilerChoice> tried;
  for (const auto& cell : plan.cells) {
    const auto& choice = cell.demand.compiler;
    const auto toolkit = toolkit_to_install(cell.demand, cell.demand.arch.named());
    if (!may_use_own_tools(cell) || !choice || choose_compiler(*choice, compilers, toolkit) != nullptr) continue;
    try {
      if (const auto wanted = compiler_to_install(*choice, toolkit); tried.insert(wanted).second)
        compilers.push_back(install_compiler(wanted, progress).compiler);
    } catch (const std::runtime_error& error) {
      progress(formatted("{}\n", error.what()));
    }
  }
}

}  // namespace

void install_toolkits_for(const Plan& plan, const AgentSettings& settings, const OutputSink& progress) {
  install_compilers_for(plan, progress);
  ToolkitFinder finder(settings.toolkit_paths);
  auto toolkits = finder.find();
  std::set<std::pair<std::string, bool>> tried;
  for (const auto& cell : plan.cells) {
    if (!may_use_own_tools(cell)) continue;
    auto demand = cell.demand;
    demand.compiler.reset();
    demand.has_setup = false;
    if (demand.arch.is_native()) demand.arch = Target();
    std::erase_if(demand.needs, [](const std::string& need) {
      return !is_part_of_cuquantum(need) && !contains(math_libraries(), need);
    });
    const auto match = match_builder(demand, {Source{SourceKind::snapshot}}, {.toolkits = toolkits}, std::nullopt);
    const auto version = toolkit_to_install(demand, demand.arch.named());
    const bool needs_cuquantum = std::ranges::any_of(demand.needs, is_part_of_cuquantum);
    const bool is_met = !match.obstacle && (!cell.demand.arch.is_native() || !toolkits.empty());
    if (is_met || !tried.emplace(version, needs_cuquantum).second) continue;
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
