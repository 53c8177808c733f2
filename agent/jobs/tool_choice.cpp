#include "agent/jobs/tool_choice.hpp"

#include "agent/base/refused_work.hpp"
#include "core/placement/host_match.hpp"

namespace archgrid {
namespace {

std::optional<Arch> checked_gpu(const Demand& demand, const Assignment& assignment) {
  const auto gpu = gpu_of(assignment.job);
  if (gpu && !demand.takes(gpu) && !demand.is_rehearsed_on(gpu))
    throw RefusedWork("the cell does not ask for a card of " + gpu->name());
  return gpu;
}

CellTools checked_tools(const HostMatch& match, const std::optional<Arch>& gpu, const Inventory& inventory,
                        const std::string& host) {
  if (match.obstacle) throw std::runtime_error(describe(*match.obstacle, host));
  auto tools = tools_of(match, host);
  tools.gpu = gpu;
  tools.driver = inventory.driver.versions();
  return tools;
}

}  // namespace

CellTools tools_of(const HostMatch& match, const std::string& host) {
  CellTools tools{.arch = match.arch};
  if (match.toolkit != nullptr) tools.toolkit = *match.toolkit;
  if (match.compiler != nullptr) tools.compiler = *match.compiler;
  if (match.shortage) tools.shortage = describe(*match.shortage, host);
  return tools;
}

CellTools tools_to_build(const Demand& demand, const Assignment& assignment, const Inventory& inventory,
                         const std::string& host) {
  if (const auto obstacle = demand.cpu ? obstacle_in_platform({*demand.cpu}, inventory.platform) : std::nullopt)
    throw std::runtime_error(describe(*obstacle, host));
  const auto gpu = checked_gpu(demand, assignment);
  return checked_tools(match_builder(demand, {assignment.source, assignment.trust}, inventory, gpu), gpu, inventory,
                       host);
}

CellTools tools_to_test(const Demand& demand, const Assignment& assignment, const Inventory& inventory,
                        const std::string& host, const std::string& toolkit) {
  const auto gpu = checked_gpu(demand, assignment);
  return checked_tools(match_tester(demand, {assignment.source, assignment.trust}, inventory, toolkit), gpu, inventory,
                       host);
}

}  // namespace archgrid
