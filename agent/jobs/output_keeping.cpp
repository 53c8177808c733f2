#include "agent/jobs/output_keeping.hpp"

#include "agent/outputs/output_packer.hpp"
#include "agent/steps/step_environment.hpp"
#include "core/base/format.hpp"
#include "core/verdict/change.hpp"

namespace archgrid {
namespace {

Ending ending_of(Phase phase, const Outcome& outcome) {
  if (const auto state = tested_state(outcome); state == CellState::built || state == CellState::passed)
    return Ending::success;
  return phase == Phase::build ? Ending::build_failure : Ending::failure;
}

}  // namespace

Outputs keep_outputs(const AgentSettings& settings, const PreparedCell& cell, const SpoolEntry& entry, Phase phase,
                     const Outcome& outcome, const std::stop_token& stop) {
  const auto ending = ending_of(phase, outcome);
  const bool goes_on_here = phase == Phase::build && ending == Ending::success && entry.lease(Phase::test);
  if (goes_on_here || cell.folders.steps.empty() || std::holds_alternative<PackJob>(entry.assignment().job)) return {};
  try {
    const auto& recipe = cell.matrix.recipe;
    auto found = search_outputs(cell.folders.source(), cell.folders.steps, recipe.outputs, ending);
    // Tests that have not run are not expected to have written anything.
    if (phase == Phase::test || !recipe.has_tests()) {
      for (const auto& rule : found.unmatched_rules) found.leave_out(rule, "there is no such file");
    }
    if (found.files.empty() && found.left_out.empty()) return {};
    const auto limit =
        settings.disk_bytes == 0 ? max_output_bytes : std::min(max_output_bytes, settings.disk_bytes / 4);
    return pack_outputs(std::move(found), entry.outputs_file(phase), limit, masker_for(settings), stop);
  } catch (const std::exception& error) {
    return {.left_out = Strings{masker_for(settings).mask(formatted("all files: {}", error.what()))}};
  }
}

}  // namespace archgrid
