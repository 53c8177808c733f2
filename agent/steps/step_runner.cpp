#include "agent/steps/step_runner.hpp"

#include <csignal>

#include "agent/steps/sanitizer.hpp"
#include "agent/steps/step_measurements.hpp"
#include "core/base/format.hpp"
#include "core/base/line_splitter.hpp"

namespace archgrid {
namespace {

using Kind = ProcessOutcome::Kind;

}  // namespace

void StepRunner::note(std::string_view text) const { log(formatted("[archgrid] {}\n", text)); }

RunningStep::RunningStep(const StepRunner& runner, const Step& step)
    : runner_(runner),
      step_(step),
      check_(step.pass_if, step.fail_if),
      diagnoser_(runner.facts),
      printed_(runner.measure) {
  write_private_file(measurement_file(runner_), "");
  runner_.note("step: " + step_.name);
}

ProcessOutcome RunningStep::run_script(const ScriptTrace* trace, const LineWatcher& watch) {
  const auto script = runner_.scratch / "step.sh";
  write_private_file(script, step_.script + "\n");
  Strings argv{"bash", "-e", "-o", "pipefail"};
  std::ranges::copy(trace != nullptr ? trace->arguments(script) : Strings{script}, std::back_inserter(argv));
  const auto outcome = run(argv, watch);
  runner_.surroundings.mend_links();
  const auto ending = formatted("the step '{}' {}", step_.name, outcome.describe());
  runner_.note(ending);
  // That says nothing about the code.
  if (outcome.kind == Kind::not_started) throw std::runtime_error(ending);
  return outcome;
}

Command RunningStep::command(const Strings& argv) const {
  auto environment = step_.env;
  environment.insert(runner_.environment.begin(), runner_.environment.end());
  environment["ARCHGRID_MEASUREMENTS"] = measurement_file(runner_);
  auto command = runner_.surroundings.wrap(
      {argv, runner_.directory, environment, step_.timeout.value_or(runner_.timeout) - elapsed()});
  if (runner_.yields_processor) command.argv.insert(command.argv.begin(), find_program("nice", "/usr/bin:/bin"));
  command.locks = runner_.locks;
  return command;
}

ProcessOutcome RunningStep::run(const Strings& argv, const LineWatcher& watch) {
  std::stop_source ending;
  const std::stop_callback on_stop(runner_.stop, [&] { ending.request_stop(); });
  std::optional<HostLack> lack;
  LineSplitter lines([&](std::string_view line) {
    if (ending.stop_requested()) return;
    check_.add_line(line);
    printed_.add_line(line);
    diagnoser_.add_line(runner_.masker.mask(line));
    if (runner_.sanitizer && is_sanitizer_summary_of_errors(line))
      sanitizer_summary_ = shortened(line.substr(line.find("= ") + 2), 200);
    if (runner_.sanitizer && !lack) lack = lack_told_by_sanitizer(line);
    if (lack || (watch && !watch(line))) ending.request_stop();
  });
  char last_byte = '\n';
  const auto on_output = [&](std::string_view bytes) {
    if (ending.stop_requested() && !runner_.stop.stop_requested()) return;
    runner_.log(bytes);
    lines.feed(bytes);
    last_byte = bytes.back();
  };
  auto outcome = run_process(command(runner_.sanitizer ? under_sanitizer(*runner_.sanitizer, argv) : argv), on_output,
                             ending.get_token());
  lines.finish();
  if (last_byte != '\n') runner_.log("\n");
  if (runner_.stop.stop_requested()) throw std::runtime_error(formatted("the step '{}' was cancelled", step_.name));
  if (lack) throw LackingHost(*lack);
  started_ += outcome.suspended;
  if (outcome.kind == Kind::unsupervised)
    throw std::runtime_error(formatted("the step '{}' {}", step_.name, outcome.describe()));
  if (outcome.kind == Kind::exited && !outcome.succeeded() && !runner_.surroundings.has_started())
    throw std::runtime_error(
        formatted("the step '{}' never started: its sandbox or container {}", step_.name, outcome.describe()));
  // A host that shuts down sends TERM to every process, in no fixed order.
  if (outcome.code == (outcome.kind == Kind::signalled ? SIGTERM : 128 + SIGTERM) &&
      !sleep_for(Milliseconds(500), runner_.drain))
    throw std::runtime_error(formatted("the step '{}' was ended together with the agent", step_.name));
  if (outcome.kind == Kind::timed_out && runner_.on_timeout) runner_.on_timeout();
  if (outcome.kind == Kind::timed_out)
    outcome.code = static_cast<int>(step_.timeout.value_or(runner_.timeout).count() / 1000);
  return outcome;
}

std::string RunningStep::output_fault() const {
  if (!sanitizer_summary_.empty())
    return formatted("the step '{}' had errors under compute-sanitizer: {}", step_.name, sanitizer_summary_);
  return check_.fault().empty() ? "" : formatted("the step '{}' {}", step_.name, check_.fault());
}

std::string RunningStep::fault(const ProcessOutcome& outcome) const {
  return outcome.succeeded() || !sanitizer_summary_.empty()
             ? output_fault()
             : formatted("the step '{}' {}", step_.name, outcome.describe());
}

Readings RunningStep::readings() const {
  auto readings = read_step_measurements(runner_);
  readings.append(printed_.readings());
  return readings;
}

Milliseconds RunningStep::elapsed() const {
  return std::chrono::duration_cast<Milliseconds>(SteadyClock::now() - started_);
}

TestStatus status_of(const ProcessOutcome& outcome) {
  if (outcome.succeeded()) return TestStatus::passed;
  if (outcome.kind == Kind::timed_out) return TestStatus::timed_out;
  const int signal_from_bash = outcome.code - 128;
  const bool has_crashed = outcome.kind == Kind::signalled ||
                           contains(std::array{SIGILL, SIGABRT, SIGBUS, SIGFPE, SIGKILL, SIGSEGV}, signal_from_bash);
  return has_crashed ? TestStatus::crashed : TestStatus::failed;
}

}  // namespace archgrid
