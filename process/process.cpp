#include "process/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "core/base/format.hpp"
#include "process/supervisor.hpp"

namespace archgrid {
namespace {

using Kind = ProcessOutcome::Kind;

struct Channel {
  Descriptor parent;
  Descriptor child;
};

Channel make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("cannot make a pipe");
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Channel make_socket_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw_errno("cannot make a socket pair");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::vector<char*> as_pointers(Strings& strings) {
  std::vector<char*> pointers;
  for (auto& string : strings) pointers.push_back(string.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// Passes on one block. False when there was none; at the end of the stream, polling it stops too.
bool forward_output(pollfd& stream, const OutputSink& sink) {
  std::array<char, 65536> block;
  const auto size = read(stream.fd, block.data(), block.size());
  if (size == 0) stream.fd = -1;
  if (size > 0) sink(std::string_view(block.data(), size));
  return size > 0;
}

/// The parent's side of a supervisor. However it is left, the command is ended and waited for.
class Supervised {
 public:
  Supervised(const Command& command, const fs::path& program, bool separate_errors) {
    auto argv = command.argv;
    Strings variables;
    for (const auto& [name, value] : command.environment) variables.push_back(formatted("{}={}", name, value));
    const auto argv_pointers = as_pointers(argv);
    const auto variable_pointers = as_pointers(variables);
    pid_ = fork();
    if (pid_ < 0) throw_errno("cannot start " + program.string());
    if (pid_ == 0) {
      supervise({program.c_str(), argv_pointers.data(), variable_pointers.data(), command.directory.c_str(),
                 output_.child.number(), (separate_errors ? errors_ : output_).child.number(), control_.child.number(),
                 command.locks, command.may_leave_daemons});
    }
    output_.child = Descriptor();
    errors_.child = Descriptor();
    control_.child = Descriptor();
  }

  ~Supervised() {
    hang_up();
    waitpid(pid_, nullptr, 0);
  }

  void hang_up() const { shutdown(control_.parent.number(), SHUT_WR); }

  /// Forwards output until the supervisor reports (true) or the time is up.
  bool follow_for(Milliseconds limit, const OutputSink& on_output, const OutputSink& on_errors) {
    std::array<pollfd, 3> watched{{{output_.parent.number(), POLLIN, 0},
                                   {errors_.parent.number(), POLLIN, 0},
                                   {control_.parent.number(), POLLIN, 0}}};
    const auto start = SteadyClock::now();
    for (auto last_look = start; as_milliseconds(last_look - start) - suspended_ < limit; last_look = look(last_look)) {
      poll(watched.data(), watched.size(), 50);
      const bool has_reported = watched[2].revents != 0;
      while (forward_output(watched[0], on_output) && has_reported) {
      }
      while (forward_output(watched[1], on_errors) && has_reported) {
      }
      if (!has_reported) continue;
      look(last_look);
      return true;
    }
    return false;
  }

  Milliseconds suspended() const { return suspended_; }

  ProcessOutcome outcome() const {
    SupervisorReport report;
    if (read(control_.parent.number(), &report, sizeof report) != sizeof report) return {Kind::unsupervised};
    if (report.start_errno != 0) return {Kind::not_started, report.start_errno};
    if (WIFSIGNALED(report.wait_status)) return {Kind::signalled, WTERMSIG(report.wait_status)};
    return {Kind::exited, WEXITSTATUS(report.wait_status)};
  }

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
  Channel output_ = make_pipe();
  Channel errors_ = make_pipe();
  Channel control_ = make_socket_pair();
  pid_t pid_ = -1;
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
  fs::path program = command.argv.at(0);
  if (!program.has_parent_path()) {
    const auto path = command.environment.find("PATH");
    program = find_program(program, path == command.environment.end() ? "/usr/bin:/bin" : path->second);
    if (program.empty()) return {Kind::not_started, ENOENT};
  }

  Supervised child(command, program, static_cast<bool>(on_errors));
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
