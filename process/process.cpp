#include "process/process.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "core/base/format.hpp"
#include "process/supervised_process.hpp"

namespace archgrid {
namespace {

using Kind = ProcessOutcome::Kind;

/// A command without input, whose output is read through pipes.
class PipedProcess {
 public:
  PipedProcess(const Command& command, const fs::path& program, bool separate_errors)
      : process_(command, program,
                 {.output = output_.child.number(), .errors = (separate_errors ? errors_ : output_).child.number()}) {
    output_.child = Descriptor();
    errors_.child = Descriptor();
  }

  void hang_up() const { process_.hang_up(); }

  /// Forwards output until the supervisor reports (true) or the time is up.
  bool follow_for(Milliseconds limit, const OutputSink& on_output, const OutputSink& on_errors) {
    std::array<pollfd, 3> watched{{{output_.parent.number(), POLLIN, 0},
                                   {errors_.parent.number(), POLLIN, 0},
                                   {process_.report_descriptor(), POLLIN, 0}}};
    const auto start = SteadyClock::now();
    for (auto last_look = start; as_milliseconds(last_look - start) - suspended_ < limit; last_look = look(last_look)) {
      poll(watched.data(), watched.size(), 50);
      const bool has_reported = watched[2].revents != 0;
      while (forward_output(watched[0].fd, on_output) && has_reported) {
      }
      while (forward_output(watched[1].fd, on_errors) && has_reported) {
      }
      if (!has_reported) continue;
      look(last_look);
      return true;
    }
    return false;
  }

  Milliseconds suspended() const { return suspended_; }

  ProcessOutcome outcome() const { return process_.outcome(); }

 private:
  static Milliseconds as_milliseconds(SteadyClock::duration time) {
    return std::chrono::duration_cast<Milliseconds>(time);
  }

  /// A scheduler suspends a whole job, this process too, so a long gap between two looks was no time for the command.
  SteadyClock::time_point look(SteadyClock::time_point last_look) {
    const auto now = SteadyClock::now();
    if (now - last_look > std::chrono::seconds(1)) suspended_ += as_milliseconds(now - last_look);
    return now;
  }

  Milliseconds suspended_{0};
  Channel output_ = make_output_pipe();
  Channel errors_ = make_output_pipe();
  SupervisedProcess process_;
};

}  // namespace

Environment inherited_environment() {
  Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const auto equals = text.find('=');
    if (equals != std::string_view::npos) environment.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  for (const auto* name : {"ARCHGRID_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_TOKEN"}) environment.erase(name);
  return environment;
}

std::string ProcessOutcome::describe() const {
  switch (kind) {
    case Kind::exited: return formatted("exited with code {}", code);
    case Kind::signalled: return formatted("was killed by signal {} ({})", code, strsignal(code));
    case Kind::timed_out: return formatted("timed out after {} s", code);
    case Kind::cancelled: return "was cancelled";
    case Kind::unsupervised: return "lost its supervisor, which something on the host killed";
    default: return formatted("could not start: {}", std::strerror(code));
  }
}

fs::path find_program(const std::string& name, std::string_view search_path) {
  for (const auto& folder : split(search_path, ":")) {
    const auto candidate = fs::path(folder) / name;
    if (access(candidate.c_str(), X_OK) == 0 && !fs::is_directory(candidate)) return fs::absolute(candidate);
  }
  return {};
}

ProcessOutcome run_process(const Command& command, const OutputSink& on_output, const std::stop_token& stop,
                           const OutputSink& on_errors) {
  if (stop.stop_requested()) return {Kind::cancelled};
  const auto program = program_of(command);
  if (program.empty()) return {Kind::not_started, ENOENT};

  PipedProcess child(command, program, static_cast<bool>(on_errors));
  const std::stop_callback on_stop(stop, [&child] { child.hang_up(); });
  if (!child.follow_for(command.timeout, on_output, on_errors)) {
    child.hang_up();
    child.follow_for(Milliseconds::max(), on_output, on_errors);
    return {Kind::timed_out, static_cast<int>(std::chrono::ceil<std::chrono::seconds>(command.timeout).count())};
  }
  auto outcome = stop.stop_requested() ? ProcessOutcome{Kind::cancelled} : child.outcome();
  outcome.suspended = child.suspended();
  return outcome;
}

CapturedProcess capture_process(const Command& command, const std::stop_token& stop) {
  CapturedProcess captured;
  captured.outcome = run_process(
      command, [&](std::string_view text) { captured.output += text; }, stop,
      [&](std::string_view text) { captured.errors += text; });
  return captured;
}

}  // namespace archgrid
