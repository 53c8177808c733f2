#include "process/interactive.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <string>
#include <utility>

#include "process/supervised_process.hpp"
#include "process/terminal.hpp"

namespace archgrid {
namespace {

/// Between two looks at the stop token and the terminal's size.
constexpr int relay_pause_ms = 50;

/// Copies standard input to a descriptor that never blocks, and reads no faster than that takes it.
class InputRelay {
 public:
  explicit InputRelay(const Descriptor& target) : target_(target.number()) {}

  bool has_ended() const { return has_ended_; }

  /// What must be ready for `advance`.
  pollfd awaited() const {
    if (has_ended_) return {-1, 0, 0};
    return pending_.empty() ? pollfd{STDIN_FILENO, POLLIN, 0} : pollfd{target_, POLLOUT, 0};
  }

  void advance() {
    if (pending_.empty()) {
      std::array<char, 4096> block{};
      pending_.assign(block.data(), bytes_moved(read(STDIN_FILENO, block.data(), block.size())));
    } else {
      pending_.erase(0, bytes_moved(write(target_, pending_.data(), pending_.size())));
    }
  }

 private:
  std::size_t bytes_moved(ssize_t result) {
    has_ended_ = result == 0 || (result < 0 && errno != EAGAIN && errno != EINTR);
    return result > 0 ? result : 0;
  }

  int target_;
  std::string pending_;
  bool has_ended_ = false;
};

Channel make_input_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("cannot make a pipe");
  fcntl(ends[1], F_SETFL, O_NONBLOCK);
  return {Descriptor(ends[1]), Descriptor(ends[0])};
}

ProcessOutcome run_on_pipes(const Command& command, const fs::path& program, const OutputSink& on_output,
                            const OutputSink& on_errors, const std::stop_token& stop) {
  auto input = make_input_pipe();
  const auto output = make_output_pipe();
  const auto errors = make_output_pipe();
  const SupervisedProcess process(command, program,
                                  {input.child.number(), output.child.number(), errors.child.number()});
  InputRelay relay(input.parent);
  while (!stop.stop_requested()) {
    std::array<pollfd, 4> watched{{{output.parent.number(), POLLIN, 0},
                                   {errors.parent.number(), POLLIN, 0},
                                   {process.report_descriptor(), POLLIN, 0},
                                   relay.awaited()}};
    poll(watched.data(), watched.size(), relay_pause_ms);
    const bool has_reported = watched[2].revents != 0;
    while (forward_output(watched[0].fd, on_output) && has_reported) {
    }
    while (forward_output(watched[1].fd, on_errors) && has_reported) {
    }
    if (has_reported) return process.outcome();
    if (watched[3].revents != 0) relay.advance();
    if (relay.has_ended()) input.parent = Descriptor();
  }
  return {ProcessOutcome::Kind::cancelled};
}

ProcessOutcome run_on_terminal(const Command& command, const fs::path& program, const OutputSink& on_output,
                               const std::stop_token& stop) {
  auto terminal = make_pseudo_terminal();
  const int child_end = terminal.child.number();
  const SupervisedProcess process(command, program, {child_end, child_end, child_end});
  // It closes before the process is waited for: a shell ignores TERM, but ends when its terminal hangs up.
  const auto own_end = std::move(terminal.parent);
  const RawTerminal raw;
  for (InputRelay relay(own_end); !stop.stop_requested() && !relay.has_ended();) {
    std::array<pollfd, 3> watched{
        {{own_end.number(), POLLIN, 0}, {process.report_descriptor(), POLLIN, 0}, relay.awaited()}};
    poll(watched.data(), watched.size(), relay_pause_ms);
    copy_terminal_size_to(own_end);
    const bool has_reported = watched[1].revents != 0;
    while (forward_output(watched[0].fd, on_output) && has_reported) {
    }
    if (has_reported) return process.outcome();
    if (watched[2].revents != 0) relay.advance();
  }
  return {ProcessOutcome::Kind::cancelled};
}

}  // namespace

InputKind interactive_input() { return isatty(STDIN_FILENO) != 0 ? InputKind::terminal : InputKind::pipe; }

ProcessOutcome run_interactive(const Command& command, const OutputSink& on_output, const OutputSink& on_errors,
                               const std::stop_token& stop) {
  const auto program = program_of(command);
  if (program.empty()) return {ProcessOutcome::Kind::not_started, ENOENT};
  return interactive_input() == InputKind::terminal ? run_on_terminal(command, program, on_output, stop)
                                                    : run_on_pipes(command, program, on_output, on_errors, stop);
}

}  // namespace archgrid
