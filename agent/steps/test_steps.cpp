#include "agent/steps/test_steps.hpp"

#include <set>

#include "agent/steps/gtest_step.hpp"
#include "agent/steps/result_files.hpp"
#include "agent/steps/script_step.hpp"
#include "agent/steps/step_measurements.hpp"
#include "core/base/format.hpp"
#include "core/diagnosis/test_causes.hpp"

namespace archgrid {
namespace {

class TestSteps {
 public:
  TestSteps(const Recipe& recipe, const StepRunner& runner)
      : recipe_(recipe), runner_(runner), files_(runner, recipe.results) {}

  AttemptResult run() {
    readings_.measurements = runner_.build_measurements;
    const auto& only = runner_.only_steps;
    for (const auto& step : recipe_.test) {
      if (only.empty() || only.contains(step.name)) add(step.name, run_with_retries(step));
    }
    for (const auto& pattern : only.empty() ? files_.never_written() : Strings())
      faults_.push_back(formatted("the tests did not write {}", pattern));
    if (result_.tests.size() >= max_tests_per_cell) {
      faults_.push_back(formatted("a cell is limited to fewer than {} tests", max_tests_per_cell));
      result_.tests.clear();
    }
    add_test_durations(result_.tests, runner_.measure, readings_);
    // Without a rule, nothing rests on them.
    if (readings_.is_past_limit() && !runner_.measure.empty()) faults_.push_back(fault_of_readings(readings_));
    result_.measurements = finish_readings(readings_, runner_, warnings_);
    judge();
    return std::move(result_);
  }

 private:
  StepResult run_once(const Step& step) {
    auto result = step.gtest.empty() ? run_script_step(step, runner_, files_) : run_gtest_step(step, runner_);
    make_names_unique(result.tests);
    return result;
  }

  StepResult run_with_retries(const Step& step) {
    auto result = run_once(step);
    std::string earlier_fault;
    for (int retry = 1; retry <= step.retries && result.has_failed(); ++retry) {
      if (earlier_fault.empty())
        earlier_fault = result.abrupt_end ? result.abrupt_end->message : join(result.faults, "\n");
      runner_.note(formatted("retry {} of {}", retry, step.retries));
      if (step.gtest.empty()) files_.discard_last();
      auto again = run_once(step);
      if (again.tests.empty() && !result.tests.empty())
        again.faults.push_back(formatted("the retry of '{}' gave no results", step.name));
      merge_retry(result.tests, std::move(again.tests));
      again.tests = std::move(result.tests);
      result = std::move(again);
    }
    if (!earlier_fault.empty() && !result.has_failed() && count_tests(result.tests).passed > 0) {
      result.tests.push_back(
          {shortened(step.name, max_test_name_bytes), TestStatus::flaky, 0, fit_test_message(earlier_fault)});
    }
    return result;
  }

  void add(const std::string& name, StepResult step) {
    if (step.wrote_empty_results) empty_steps_.push_back(name);
    std::ranges::move(step.warnings, std::back_inserter(warnings_));
    readings_.append(std::move(step.readings));
    if (step.is_own_test) steps_among_tests_.insert(result_.tests.size());
    if (step.abrupt_end) {
      steps_among_tests_.insert(result_.tests.size() + step.tests.size());
      step.tests.push_back(*step.abrupt_end);
    }
    const auto diagnosis = explain_failures(step.tests, step.diagnosis, runner_.facts);
    if (!has_failed_step_) diagnosis_ = diagnosis;
    has_failed_step_ = has_failed_step_ || step.has_failed();
    if (result_.tests.empty()) result_.tests.swap(step.tests);  // so that many tests are not held twice
    std::ranges::move(step.tests, std::back_inserter(result_.tests));
    std::ranges::move(step.faults, std::back_inserter(faults_));
  }

  void judge() {
    auto& tests = result_.tests;
    const auto counts = count_tests(tests);
    for (const auto& name : tests.empty() ? Strings() : empty_steps_)
      faults_.push_back(formatted("the results of the step '{}' hold no test", name));
    auto reasons = faults_;
    if (counts.failed > 0) {
      const auto first = std::ranges::find_if(tests, [](const TestResult& test) { return is_failure(test.status); });
      const auto others = counts.failed > 1 ? " and " + counted(counts.failed - 1, "other") : "";
      const bool is_own_step = counts.failed == 1 && steps_among_tests_.contains(first - tests.begin());
      reasons.insert(reasons.begin(),
                     is_own_step ? split(first->message, "\n")[0] : formatted("{}{} failed", first->name, others));
      // Otherwise an `expect` for the failed tests would excuse these too.
      if (!faults_.empty()) tests.push_back({.name = "(results)", .message = fit_test_message(join(faults_, "\n"))});
    } else if (counts.passed == 0 && faults_.empty()) {
      reasons.emplace_back(tests.empty() ? "no test ran" : "no test ran: all were skipped");
    }
    make_names_unique(tests);
    result_.outcome = reasons.empty() ? Outcome{CellState::passed}
                                      : Outcome{CellState::failed, shortened(join(reasons, "; "), 2000),
                                                diagnosis_.cause, diagnosis_.fix, diagnosis_.excerpt};
    if (reasons.empty() && is_mostly_skipped(counts))
      warnings_.push_back("most tests were skipped: " + describe(counts));
    result_.outcome.warnings = std::move(warnings_);
  }

  const Recipe& recipe_;
  const StepRunner& runner_;
  ResultFiles files_;
  AttemptResult result_;
  Strings faults_;
  Strings warnings_;
  Readings readings_;
  Strings empty_steps_;
  std::set<std::size_t> steps_among_tests_;  // the indices of the tests that are steps themselves
  Diagnosis diagnosis_;                      // of the first step that failed, or else of the last
  bool has_failed_step_ = false;
};

}  // namespace

AttemptResult run_test_steps(const Recipe& recipe, const StepRunner& runner) { return TestSteps(recipe, runner).run(); }

}  // namespace archgrid
