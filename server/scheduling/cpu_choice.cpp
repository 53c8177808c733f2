#include "server/scheduling/cpu_choice.hpp"

#include <set>

#include "server/store/history.hpp"
#include "server/store/projects.hpp"

namespace archgrid {

namespace {

/// How much of a cell the hosts would do now.
enum class Reach : std::uint8_t { nothing, build, tests };

Reach reach_of(const Placement& placement) {
  if (placement.kind != Placement::Kind::ready) return Reach::nothing;
  return placement.job == JobKind::whole && !placement.takers.begin()->second ? Reach::build : Reach::tests;
}

}  // namespace

void return_to_failing_cpus(Scheduler& scheduler, Connection& connection, const RunRequest& request,
                            const RunOrigin& origin, Plan& plan) {
  scheduler.placer.refresh(connection, scheduler.hosts, scheduler.settings.local_host);
  std::set<Cpu> kinds;
  for (const auto& host : scheduler.placer.hosts()) kinds.insert(host.inventory.platform.cpu);
  if (kinds.size() < 2) return;
  const auto project_id =
      ensure_project(connection, {0, origin.repository, plan.name, origin.is_private, origin.matrix_path});
  const Code code{request.source, request.provenance.trust};
  for (auto& cell : plan.cells) {
    if (cell.demand.cpu) continue;
    auto demand = cell.demand;
    demand.cpu = cpu_that_still_fails(connection, project_id, combination_of(cell.values), request.provenance);
    if (!demand.cpu) continue;
    const auto there = reach_of(scheduler.placer.place({demand, code}));
    const auto anywhere = reach_of(scheduler.placer.place({cell.demand, code}));
    if (there != Reach::nothing && there >= anywhere) cell.demand = demand;
  }
}

}  // namespace archgrid
