#include "agent/steps/script_step.hpp"

#include <re2/re2.h>

#include "core/base/format.hpp"
#include "core/base/mapped_file.hpp"
#include "core/results/ctest_log.hpp"
#include "core/results/runner_summaries.hpp"

namespace archgrid {
namespace {

class ScriptStep {
 public:
  ScriptStep(const Step& step, const StepRunner& runner, ResultFiles& files)
      : step_(step), runner_(runner), files_(files) {}

  StepResult run() {
    if (runner_.excuses_tests && files_.should_hold_tests()) trace_.emplace(runner_.scratch);
    outcome_ = running_.run_script(trace_ ? &*trace_ : nullptr, [this](std::string_view line) {
      summaries_.add_line(line);
      ctest_passes_.add_line(line);
      return true;
    });
    result_.diagnosis = running_.diagnosis();
    for (const auto& [folder, names] : ctest_passes_.by_folder)
      read_ctest_log_in(runner_.surroundings.on_host(folder), names);
    read_result_files();
    files_.should_hold_tests() || !result_.tests.empty() ? judge_result_files() : judge_itself();
    result_.readings.append(running_.readings());
    add_warnings();
    return std::move(result_);
  }

 private:
  std::string of_step(std::string_view words) const { return formatted("the step '{}' {}", step_.name, words); }

  void read_ctest_log_in(const fs::path& folder, const Strings& passed_tests) {
    auto logs = files_matching(folder, "Testing/Temporary/LastTest{,_*}.log");
    std::erase_if(logs,
                  [&](const fs::path& log) { return !runner_.surroundings.holds(log) || !fs::is_regular_file(log); });
    unseen_test_count_ += std::ssize(passed_tests);
    if (logs.empty()) return;
    const MappedFile log(std::ranges::max(logs, {}, [](const fs::path& file) { return fs::last_write_time(file); }));
    auto outputs = read_ctest_log(log.bytes());
    for (const auto& [name, output] : outputs) {
      read_ctest_measurements(name, output, result_.readings);
      running_.add_hidden_output(output);
    }
    for (const auto& name : passed_tests) {
      const auto output = outputs.extract(name);
      if (!output) continue;
      --unseen_test_count_;
      if (auto fault = running_.check().find_failure(output.mapped()); !fault.empty()) {
        false_passes_[name] = {name, TestStatus::failed, 0, "it " + fault};
      } else if (RunnerSummaries(output.mapped()).ran_nothing()) {
        false_passes_.try_emplace(name, TestResult{name, TestStatus::skipped, 0, "it ran no test"});
      }
    }
  }

  /// The runners' own counts, less what ctest has wrongly called a pass.
  TestCounts runner_counts() const {
    auto counts = summaries_.counts();
    for (const auto& [name, test] : false_passes_) {
      --counts.passed;
      ++(is_failure(test.status) ? counts.failed : counts.skipped);
    }
    return counts;
  }

  std::string fault_of_false_passes() const {
    for (const auto& [name, test] : false_passes_) {
      if (is_failure(test.status)) return of_step(formatted("passed the test '{}', but {}", name, test.message));
    }
    return {};
  }

  TestResult itself(const std::string& fault) const {
    TestResult test{shortened(step_.name, max_test_name_bytes), status_of(outcome_), running_.elapsed().count()};
    if (fault.empty()) return test;
    test.message = fit_test_message(fault + "\n" + join(result_.diagnosis.excerpt, "\n"));
    if (outcome_.succeeded()) test.status = TestStatus::failed;
    return test;
  }

  void judge_itself() {
    auto fault = running_.fault(outcome_);
    if (fault.empty()) fault = fault_of_false_passes();
    if (fault.empty() && summaries_.found_no_tests()) fault = of_step("found no tests");
    result_.is_own_test = true;
    auto& test = result_.tests.emplace_back(itself(fault));
    const auto counts = runner_counts();
    const bool has_only_timeouts = counts.failed > 0 && counts.failed == std::ssize(summaries_.timed_out_tests());
    if (test.status == TestStatus::failed && has_only_timeouts) test.status = TestStatus::timed_out;
    if (test.status != TestStatus::passed || !is_mostly_skipped(counts)) return;
    result_.warnings.push_back(of_step("skipped most of its tests: " + describe(counts)));
    if (counts.passed + counts.failed == 0) test.status = TestStatus::skipped;
  }

  void read_result_files() {
    result_.tests = files_.read_new(
        [this](std::string_view output) {
          has_recorded_output_ |= !trim(output).empty();
          has_cut_output_ |= was_cut_by_ctest(output);
          if (!was_cut_by_ctest(output)) running_.add_hidden_output(output);
          return running_.check().find_failure(output);
        },
        result_.faults, result_.readings);
    for (auto& test : result_.tests) {
      if (is_failure(test.status) && summaries_.timed_out_tests().contains(test.name))
        test.status = TestStatus::timed_out;
      const auto truth = false_passes_.extract(test.name);
      if (!truth || is_failure(test.status)) continue;
      test.status = truth.mapped().status;
      test.message = truth.mapped().message;
    }
  }

  void judge_result_files() {
    const auto fault = running_.fault(outcome_);
    const bool has_failed_test = count_tests(result_.tests).failed > 0;
    auto& faults = result_.faults;
    if (const auto status = status_of(outcome_); status == TestStatus::crashed || status == TestStatus::timed_out) {
      result_.abrupt_end = itself(fault);
      return;
    }
    if (!fault.empty() && !has_failed_test) {
      faults.push_back(fault + (result_.tests.empty() ? "" : ", though its results show no failure"));
      return;
    }
    faults.insert(faults.end(), {running_.output_fault(), fault_of_false_passes()});
    if (summaries_.found_no_tests()) faults.push_back(of_step("found no tests"));
    if (trace_ && has_failed_test) read_trace(*trace_);
    std::erase(faults, "");
    result_.wrote_empty_results = result_.tests.empty() && faults.empty() && !files_.last_written().empty();
    if (result_.tests.empty() && is_mostly_skipped(runner_counts()))
      result_.warnings.push_back(of_step("skipped most of its tests: " + describe(runner_counts())));
  }

  void read_trace(const ScriptTrace& trace) {
    if (const auto fault = trace.other_fault(step_.script, outcome_.succeeded(), files_.last_written());
        !fault.empty()) {
      result_.faults.push_back(of_step(fault) + "; give each command that may fail a step of its own");
    } else if (!trace.is_whole() && !outcome_.succeeded()) {
      result_.warnings.push_back(of_step("may have ended before its last command; archgrid could not follow it"));
    }
  }

  void add_warnings() {
    static const RE2 shows_output(R"(\s(-[a-z]*s[a-z]*|-r\s*\w*[AP]\w*|--capture[= ](no|tee-sys))\b)");
    auto& warnings = result_.warnings;
    if (!summaries_.early_exit().empty())
      warnings.push_back(
          of_step("may not have run all its tests, as pytest.exit() was called: " + summaries_.early_exit()));
    if (step_.fail_if.empty()) return;
    const bool is_all_in_results = !result_.tests.empty() && !result_.is_own_test && !has_cut_output_;
    if (!is_all_in_results && (unseen_test_count_ > 0 || (has_cut_output_ && ctest_passes_.by_folder.empty())))
      warnings.push_back(
          of_step("hid some output of passing tests from fail_if; run ctest once in a step, without --quiet"));
    if (summaries_.has_pytest() && !has_recorded_output_ && !RE2::PartialMatch(step_.script, shows_output))
      warnings.push_back(of_step("may have hidden the output of passing tests from fail_if; give pytest -s"));
  }

  const Step& step_;
  const StepRunner& runner_;
  ResultFiles& files_;
  RunningStep running_{runner_, step_};
  std::optional<ScriptTrace> trace_;
  ProcessOutcome outcome_;
  StepResult result_;

  RunnerSummaries summaries_;
  CtestPasses ctest_passes_;
  std::map<std::string, TestResult> false_passes_;  // of ctest, by name: what their whole output shows
  std::int64_t unseen_test_count_ = 0;              // passes of ctest that its log lacks
  bool has_recorded_output_ = false;
  bool has_cut_output_ = false;
};

}  // namespace

StepResult run_script_step(const Step& step, const StepRunner& runner, ResultFiles& files) {
  return ScriptStep(step, runner, files).run();
}

}  // namespace archgrid
