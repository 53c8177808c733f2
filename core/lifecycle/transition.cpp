#include "core/lifecycle/transition.hpp"

#include <filesystem>

#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "core/base/overloaded.hpp"
#include "core/lifecycle/result_check.hpp"
#include "core/model/obstacle.hpp"
#include "core/verdict/expectations.hpp"

namespace archgrid {
namespace {

constexpr std::size_t max_listed_failures = 20;

Transition ended(Cell cell, const Outcome& outcome, const std::vector<TestResult>& tests = {}) {
  cell.outcome = outcome;
  cell.carried_build.reset();
  if (outcome.rehearsal) {
    check_expectations(cell, tests);
    return {std::move(cell), outcome};
  }
  cell.tests = count_tests(tests);
  for (const auto& test : tests) {
    if (is_failure(test.status) && cell.failed_tests.size() < max_listed_failures)
      cell.failed_tests.push_back(test.name);
  }
  check_expectations(cell, tests);
  return {std::move(cell), outcome};
}

void wait_for_another_try(Cell& cell, const std::string& cause) {
  cell.outcome.state = CellState::queued;
  cell.outcome.reason = "waiting for another try: " + cause;
  cell.host.clear();
}

Transition queued_again(Cell cell, const Outcome& end_of_attempt) {
  cell.outcome = {};
  wait_for_another_try(cell, end_of_attempt.reason);
  return {std::move(cell), end_of_attempt};
}

bool is_last_try(int earlier_errors) { return earlier_errors + 1 >= max_tries; }

Transition given_up(Cell cell, const Outcome& error) {
  auto step = ended(std::move(cell), error);
  step.cell.outcome.reason += formatted(" (tried {} times)", max_tries);
  return step;
}

/// A host's fault costs the cell one of its tries. Any other result ends it.
Transition retried_or_ended(Cell cell, const AttemptResult& result, int earlier_errors) {
  const auto& outcome = result.outcome;
  if (outcome.state == CellState::error && result.lacks_tools && (!result.may_retry || is_last_try(earlier_errors))) {
    auto step = ended(std::move(cell), outcome);
    step.cell.outcome.state = CellState::unavailable;
    return step;
  }
  if (outcome.state != CellState::error || !result.may_retry) return ended(std::move(cell), outcome, result.tests);
  return is_last_try(earlier_errors) ? given_up(std::move(cell), outcome) : queued_again(std::move(cell), outcome);
}

Transition after_carried_build(Cell cell, const AttemptResult& result) {
  if (!result.artifact) return ended(std::move(cell), result.outcome);
  const auto& artifact = *result.artifact;
  cell.carried_build = CarriedBuild{.toolkit = artifact.record.evidence.toolkit,
                                    .work_root = std::filesystem::path(artifact.folder).parent_path(),
                                    .needed_platform = artifact.record.needed_platform()};
  cell.outcome = {.state = CellState::queued, .evidence = result.outcome.evidence};
  cell.host.clear();
  return {std::move(cell)};
}

std::string why_only_built(const Demand& demand) {
  if (!demand.has_tests) return "there is no test step";
  const auto host = demand.cpu ? name_of(*demand.cpu) + " host" : "host";
  if (!demand.gpus.capability) return formatted("no {} has a card that could run it", host);
  return formatted("no {} has an {} card", host, demand.gpus.name());
}

/// Whatever has kept a rehearsal from its end, the build stands.
Transition after_rehearsal(Cell cell, const AttemptResult& result, int earlier_errors) {
  auto outcome = result.outcome;
  if (outcome.state == CellState::error && result.may_retry && !is_last_try(earlier_errors))
    return queued_again(std::move(cell), outcome);
  // An error that came before the build was even found has none of its evidence.
  if (outcome.state == CellState::wrong_binary || (!outcome.rehearsal && !outcome.evidence.platform))
    return retried_or_ended(std::move(cell), result, earlier_errors);
  if (!outcome.rehearsal) {
    const auto& model = *cell.demand.rehearsed_model();
    const Rehearsal rehearsal{
        .target = model.capability, .model = model.name, .reason = outcome.reason, .fix = outcome.fix};
    outcome = {
        .state = CellState::built, .warnings = outcome.warnings, .evidence = outcome.evidence, .rehearsal = rehearsal};
    outcome.evidence.cards.clear();
    outcome.evidence.driver.clear();
  }
  outcome.reason = why_only_built(cell.demand);
  return ended(std::move(cell), outcome, result.tests);
}

Transition after_event(Cell cell, const RuledOut& event) {
  return ended(std::move(cell), {CellState::unsupported, event.reason});
}

Transition after_event(Cell cell, const Unservable& event) {
  return ended(std::move(cell), {CellState::unavailable, event.reason});
}

Transition after_event(Cell cell, const WaitedTooLong& event) {
  constexpr auto fix =
      "Bring it back, mend it or resume it, and rerun. If it is gone for good, forget it with "
      "'archgrid retire HOST-OR-CARD-UUID'.";
  return ended(std::move(cell), {.state = CellState::error, .reason = event.reason, .fix = fix});
}

Transition after_event(Cell cell, const Claimed& event) {
  cell.outcome = {.state = event.job == JobKind::test ? CellState::testing : CellState::building};
  cell.host = event.host;
  return {std::move(cell)};
}

Transition after_event(Cell cell, const Waiting& event) {
  cell.outcome.reason = shortened(event.reason, 500);
  return {std::move(cell)};
}

Transition after_event(Cell cell, const BuildEnded& event) {
  const AttemptResult& result = event.result;
  check_result(result, Phase::build, cell.demand, std::nullopt);
  check_artifact(result, event.job);
  if (is_shared_with_siblings(result, event.job)) return after_carried_build(std::move(cell), result);
  if (result.outcome.state != CellState::built) return retried_or_ended(std::move(cell), result, event.earlier_errors);
  auto outcome = result.outcome;
  if (!event.has_test_lease) {
    outcome.reason = event.job == JobKind::pack ? "it was built for a bundle" : why_only_built(cell.demand);
    if (cell.demand.rehearsed_model() != nullptr) outcome.reason += ", and none could rehearse it";
    return ended(std::move(cell), outcome);
  }
  cell.outcome = std::move(outcome);
  cell.outcome.state = CellState::testing;
  return {.cell = std::move(cell), .starts_tests = true};
}

Transition after_event(Cell cell, const TestsEnded& event) {
  const AttemptResult& result = event.result;
  check_result(result, Phase::test, cell.demand, event.gpu);
  if (event.job == JobKind::test && cell.carried_build && result.outcome.state == CellState::unavailable) {
    // Any other host may test the build, and this costs the cell no try.
    cell.carried_build->lacks[cell.host] = detail_of_told_obstacle(result.outcome.reason, cell.host);
    return queued_again(std::move(cell), result.outcome);
  }
  if (event.job == JobKind::test && result.needs_new_build) cell.carried_build.reset();
  const auto end_tests = cell.demand.is_rehearsed_on(event.gpu) ? after_rehearsal : retried_or_ended;
  auto step = end_tests(std::move(cell), result, event.earlier_errors);
  auto& warnings = step.cell.outcome.warnings;
  warnings.insert(warnings.end(), event.lasting_warnings.begin(), event.lasting_warnings.end());
  return step;
}

Transition after_event(Cell cell, const SiblingBuilt& event) {
  const AttemptResult& result = event.result;
  check_artifact(result, JobKind::build);
  if (!is_shared_with_siblings(result, JobKind::build)) throw InputError("outcome.state: it holds for one cell only");
  cell.host = event.host;
  return after_carried_build(std::move(cell), result);
}

Transition after_event(Cell cell, const BuildLost& /*event*/) {
  cell.carried_build.reset();
  return {std::move(cell)};
}

Transition after_event(Cell cell, const Lapsed& event) {
  const auto silence = silence_of(cell.host);
  if (is_last_try(event.earlier_errors)) return given_up(std::move(cell), silence);
  wait_for_another_try(cell, silence.reason);
  return {std::move(cell)};
}

Transition after_event(Cell cell, const Revived& event) {
  cell.outcome.state = event.phase == Phase::build ? CellState::building : CellState::testing;
  cell.outcome.reason.clear();
  cell.host = event.host;
  return {std::move(cell)};
}

Transition after_event(Cell cell, const TakenBack& event) {
  return queued_again(std::move(cell), {CellState::cancelled, event.reason});
}

Transition after_event(Cell cell, const Cancelled& event) {
  return ended(std::move(cell), {CellState::cancelled, event.reason});
}

Transition after_event(Cell cell, const Contributed& event) {
  const AttemptResult& result = event.result;
  check_contributed_result(result, cell.values, cell.demand);
  cell.host = event.host;
  return ended(std::move(cell), result.outcome, result.tests);
}

}  // namespace

// Weak, so that the chaos test can link an archgrid without it.
[[gnu::weak]] bool can_happen(const CellEvent& event, const Cell& cell) {
  const auto state = cell.state();
  const bool is_queued = state == CellState::queued;
  const bool is_at_work = state == CellState::building || state == CellState::testing;
  const bool has_build = cell.carried_build.has_value();
  return std::visit(
      Overloaded{[&](const RuledOut&) { return is_queued; }, [&](const Unservable&) { return is_queued; },
                 [&](const WaitedTooLong&) { return is_queued; },
                 [&](const Claimed& claim) { return is_queued && (claim.job != JobKind::test || has_build); },
                 [&](const Waiting&) { return is_at_work; },
                 [&](const BuildEnded&) { return state == CellState::building; },
                 [&](const TestsEnded&) { return state == CellState::testing; },
                 [&](const SiblingBuilt&) { return is_queued && cell.demand.is_carried && !has_build; },
                 [&](const BuildLost&) { return is_queued && has_build; }, [&](const Lapsed&) { return is_at_work; },
                 [&](const Revived&) { return is_queued; }, [&](const TakenBack&) { return is_under_way(state); },
                 [&](const Cancelled&) { return is_under_way(state); }, [&](const Contributed&) { return is_queued; }},
      event);
}

std::optional<Transition> transition(Cell cell, const CellEvent& event) {
  if (!can_happen(event, cell)) return std::nullopt;
  return std::visit([&](const auto& each) { return after_event(std::move(cell), each); }, event);
}

bool is_shared_with_siblings(const AttemptResult& result, JobKind job) {
  const auto state = result.outcome.state;
  return job == JobKind::build && (state == CellState::built || state == CellState::build_failed);
}

Outcome silence_of(const std::string& host) {
  return {CellState::error, formatted("the agent on {} stopped answering", host)};
}

}  // namespace archgrid
