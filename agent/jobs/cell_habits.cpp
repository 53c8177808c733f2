#include "agent/jobs/cell_habits.hpp"

#include <algorithm>

#include "agent/folders/work_folder.hpp"
#include "agent/phases/build_phase.hpp"

namespace archgrid {
namespace {

Company company_of(const AgentSettings& settings, const Assignment& assignment, const PreparedCell& cell) {
  if (may_test_outside_folder(settings, cell)) return Company::none;
  const bool is_timed =
      std::ranges::any_of(cell.matrix.measure, [](const MeasureRule& rule) { return rule.slower.has_value(); });
  // A busy host may be why the last try has ended in `error`.
  const bool needs_quiet = is_timed || assignment.is_retry;
  const bool may_overlap = settings.cells_ahead > 0 && can_see_other_path(settings, cell) && !needs_quiet;
  return may_overlap ? Company::builds_ahead : Company::for_free_cards;
}

}  // namespace

bool can_see_other_path(const AgentSettings& settings, const PreparedCell& cell) {
  const auto& demand = cell.planned.demand;
  return (settings.steps.isolation || !demand.image.empty()) && settings.steps.wrapper.empty() && !demand.has_setup;
}

CellHabits habits_of(const AgentSettings& settings, const Assignment& assignment, const PreparedCell& cell,
                     const std::optional<CacheGrant>& cache) {
  const auto& gpus = cell.planned.demand.gpus;
  return {.company = company_of(settings, assignment, cell),
          .cards = gpus.is_none() || !cell.tools.gpu ? 0 : gpus.count,
          .object_cache = cache && cache->caches_objects() ? cache->objects.string() : "",
          .build_name = work_folder_name(assignment)};
}

}  // namespace archgrid
