#include "server/scheduling/report_check.hpp"

#include <set>

#include "core/base/version.hpp"

namespace archgrid {
namespace {

void check_evidence_of_pass(const Evidence& evidence, const Demand& demand, const std::string& gpu) {
  std::set<std::string> fitting;
  for (const auto& card : evidence.cards) {
    if (card.capability == gpu) fitting.insert(card.uuid);
  }
  if (std::ssize(fitting) != demand.gpus || fitting.size() != evidence.cards.size()) {
    throw InputError(formatted("outcome.evidence.cards: 'passed' needs {}{}", counted(demand.gpus, "card"),
                               demand.gpus > 0 ? " of " + gpu : ""));
  }
  if (!version_starts_with(evidence.toolkit, demand.toolkit))
    throw InputError("outcome.evidence.toolkit: 'passed' needs CUDA " + demand.toolkit);
  if (demand.gpus > 0 && !version_starts_with(evidence.driver, demand.driver))
    throw InputError("outcome.evidence.driver: 'passed' needs driver " + demand.driver);
}

}  // namespace

void check_report(const AttemptReport& report, Phase phase, const Demand& demand, const std::string& gpu) {
  const auto state = report.outcome.state;
  const bool is_build_result =
      state == CellState::built || state == CellState::build_failed || state == CellState::wrong_binary;
  const bool is_test_result = ran_tests(state) || state == CellState::wrong_binary || state == CellState::unavailable;
  if (state != CellState::error && !(phase == Phase::build ? is_build_result : is_test_result)) {
    throw InputError(formatted("outcome.state: a {} cannot end as '{}'", name_of(phase), name_of(state)));
  }
  if (!ran_tests(state) && !report.tests.empty()) throw InputError("tests: only a test run has any");
  if (report.tests.size() > max_tests_per_cell)
    throw InputError(formatted("tests: the limit is {}", max_tests_per_cell));
  if (state != CellState::passed) return;
  const auto counts = count_tests(report.tests);
  if (counts.passed == 0 || counts.failed > 0)
    throw InputError("outcome.state: 'passed' needs a passing test and no failing one");
  check_evidence_of_pass(report.outcome.evidence, demand, gpu);
}

}  // namespace archgrid
