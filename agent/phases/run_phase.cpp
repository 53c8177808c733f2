#include "agent/phases/run_phase.hpp"

#include "agent/base/refused_work.hpp"
#include "agent/phases/build_phase.hpp"
#include "agent/phases/test_phase.hpp"
#include "core/base/overloaded.hpp"

namespace archgrid {

PhaseResult run_phase(const PhaseHost& host, const PhaseOrder& order, const PhaseChannel& channel) {
  PhaseSteps steps(host, order.cell, channel);
  if (const auto* test = std::get_if<TestOrder>(&order.task)) steps.record = test->record;
  AttemptResult result;
  try {
    steps.set_up_environment();
    result = std::visit(Overloaded{[&](const BuildOrder& build) { return run_build(steps, build); },
                                   [&](const TestOrder& test) { return run_tests(steps, test.built_on); }},
                        order.task);
  } catch (const std::exception& error) {
    result = result_of_error(error);
  }
  auto& outcome = result.outcome;
  outcome.evidence = steps.record.evidence;
  outcome.warnings.insert(outcome.warnings.begin(), steps.record.warnings.begin(), steps.record.warnings.end());
  return {std::move(result), std::move(steps.record)};
}

AttemptResult result_of_error(const std::exception& error) {
  const bool is_final =
      dynamic_cast<const RefusedWork*>(&error) != nullptr || dynamic_cast<const InputError*>(&error) != nullptr;
  return {.outcome = Outcome{CellState::error, error.what()}, .may_retry = !is_final};
}

}  // namespace archgrid
