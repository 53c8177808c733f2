#include "agent/phases/run_phase.hpp"

#include "agent/base/refused_work.hpp"
#include "agent/inventory/platform.hpp"
#include "agent/phases/build_phase.hpp"
#include "agent/phases/lack_behind_failure.hpp"
#include "agent/phases/test_phase.hpp"
#include "core/base/overloaded.hpp"

namespace archgrid {

namespace {

AttemptResult result_of_lack(const HostLack& lack, const Strings& excerpt) {
  return {.outcome = Outcome{CellState::error, lack.reason, lack.cause, lack.fix(), excerpt},
          .may_retry = lack.may_retry,
          .lacks_tools = lack.lacks_tools};
}

}  // namespace

PhaseResult run_phase(const PhaseHost& host, const PhaseOrder& order, const PhaseChannel& channel) {
  PhaseSteps steps(host, order.cell, channel);
  if (const auto* test = std::get_if<TestOrder>(&order.task)) steps.record = test->record;
  steps.needed_platform = steps.record.needed_platform();
  steps.record.evidence.platform = platform_of_steps(host.settings.steps);
  AttemptResult result;
  try {
    result = std::visit(Overloaded{[&](const BuildOrder& build) { return run_build(steps, build); },
                                   [&](const TestOrder& test) { return run_tests(steps, test); }},
                        order.task);
    const auto failure = explained(result.outcome);
    const bool has_failed = is_failure(failure.state) || have_tests_failed(failure);
    if (const auto lack = has_failed ? lack_behind_failure(steps, failure) : std::nullopt)
      result = result_of_lack(*lack, failure.excerpt);
  } catch (const std::exception& error) {
    result = result_of_error(error);
  }
  auto& outcome = result.outcome;
  outcome.evidence = steps.record.evidence;
  outcome.warnings.insert(outcome.warnings.begin(), steps.record.warnings.begin(), steps.record.warnings.end());
  if (const auto& lack = order.cell.lack_in_source; lack && outcome.state != CellState::error)
    outcome.warnings.push_back(lack->reason);
  if (const auto& image = order.cell.tools.image; image && !image->warning.empty())
    outcome.warnings.push_back(image->warning);
  return {std::move(result), std::move(steps.record), steps.has_build_timed_out};
}

AttemptResult result_of_error(const std::exception& error) {
  if (const auto* lacking = dynamic_cast<const LackingHost*>(&error))
    return result_of_lack(lacking->lack(), lacking->lack().excerpt);
  if (dynamic_cast<const UnsupportedCell*>(&error) != nullptr) return {Outcome{CellState::unsupported, error.what()}};
  const bool is_final =
      dynamic_cast<const RefusedWork*>(&error) != nullptr || dynamic_cast<const InputError*>(&error) != nullptr;
  return {.outcome = Outcome{CellState::error, error.what()}, .may_retry = !is_final};
}

}  // namespace archgrid
