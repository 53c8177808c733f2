#pragma once

#include <set>

#include "agent/steps/script_trace.hpp"
#include "agent/surroundings/surroundings.hpp"
#include "core/base/secret_masker.hpp"
#include "core/diagnosis/diagnosis.hpp"
#include "core/matrix/matrix.hpp"
#include "core/model/test_result.hpp"
#include "core/results/measurement_text.hpp"
#include "core/results/output_check.hpp"
#include "process/process.hpp"

namespace archgrid {

/// Where and how the steps of one phase run.
struct StepRunner {
  fs::path directory;
  fs::path scratch;  // outside the source; steps can write in it, but cannot replace it
  Surroundings surroundings;
  SecretMasker masker;  // for what is quoted from the output; `log` masks by itself
  Environment environment;
  Milliseconds timeout;  // for a step without its own
  std::optional<SanitizerTool> sanitizer;
  bool excuses_tests = false;     // the cell expects some to fail
  bool yields_processor = false;  // to the host's other cells
  DiagnosisFacts facts;
  MeasureRules measure;
  std::vector<Measurement> build_measurements;  // which the tests' own follow
  OutputSink log;
  std::stop_token stop;
  std::stop_token drain;   // the agent was told to end
  std::vector<int> locks;  // of the work folder and the cards
  std::function<void(const TestResult&, bool has_printed)> on_gtest_end;
  std::function<void()> on_timeout;
  std::set<std::string> only_gtests;  // if any are named, `gtest` steps run no others
  std::set<std::string> only_steps;   // if any are named, no other test steps run

  /// Adds a line of archgrid's own to the log.
  void note(std::string_view text) const;
};

/// One go at a step. Its processes share the time limit, and their output is logged, checked and diagnosed as one.
class RunningStep {
 public:
  /// Returns false to end the process.
  using LineWatcher = std::function<bool(std::string_view)>;

  RunningStep(const StepRunner& runner, const Step& step);

  /// Runs the step's script in bash, with -e and -o pipefail.
  ProcessOutcome run_script(const ScriptTrace* trace = nullptr, const LineWatcher& watch = {});

  /// `cancelled` means that the watcher ended it. Throws if the cell is stopped.
  ProcessOutcome run(const Strings& argv, const LineWatcher& watch = {});

  /// The command that `run` would start, without the sanitizer.
  Command command(const Strings& argv) const;

  /// What is wrong with the output so far, such as "the step 'x' printed …"; empty if nothing is.
  std::string output_fault() const;

  /// What is wrong with `outcome`, or else with the output; empty if all went well.
  std::string fault(const ProcessOutcome& outcome) const;

  const OutputCheck& check() const { return check_; }
  Diagnosis diagnosis() const { return diagnoser_.diagnosis(); }
  Milliseconds elapsed() const;

  /// Looks for the rules' numbers in output that a runner has kept from the log.
  void add_hidden_output(std::string_view text) { printed_.add_lines(text); }

  /// The numbers in $ARCHGRID_MEASUREMENTS and in the output.
  Readings readings() const;

 private:
  const StepRunner& runner_;
  const Step& step_;
  SteadyClock::time_point started_ = SteadyClock::now();
  OutputCheck check_;
  Diagnoser diagnoser_;
  PrintedNumbers printed_;
  std::string sanitizer_summary_;
};

/// What one go at a test step found.
struct StepResult {
  std::vector<TestResult> tests;
  Strings faults;                        // what went wrong beside the tests
  std::optional<TestResult> abrupt_end;  // the step itself, if it crashed or timed out before its results were whole
  Diagnosis diagnosis;
  Strings warnings;
  Readings readings;
  bool wrote_empty_results = false;
  bool is_own_test = false;  // it has no result files, so the first of `tests` is the step itself

  bool has_failed() const { return !faults.empty() || abrupt_end || count_tests(tests).failed > 0; }
};

/// `passed`, `failed`, `crashed` or `timed-out`.
TestStatus status_of(const ProcessOutcome& outcome);

}  // namespace archgrid
