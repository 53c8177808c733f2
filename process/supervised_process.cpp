#include "process/supervised_process.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <vector>

#include "core/base/format.hpp"
#include "process/supervisor.hpp"

namespace archgrid {
namespace {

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

}  // namespace

Channel make_output_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("cannot make a pipe");
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

bool forward_output(int& descriptor, const OutputSink& sink) {
  std::array<char, 65536> block;
  const auto size = read(descriptor, block.data(), block.size());
  if (size == 0) descriptor = -1;
  if (size > 0) sink(std::string_view(block.data(), size));
  return size > 0;
}

fs::path program_of(const Command& command) {
  fs::path program = command.argv.at(0);
  if (program.has_parent_path()) return program;
  const auto path = command.environment.find("PATH");
  return find_program(program, path == command.environment.end() ? "/usr/bin:/bin" : path->second);
}

SupervisedProcess::SupervisedProcess(const Command& command, const fs::path& program, const Streams& streams)
    : control_(make_socket_pair()) {
  auto argv = command.argv;
  Strings variables;
  for (const auto& [name, value] : command.environment) variables.push_back(formatted("{}={}", name, value));
  const auto argv_pointers = as_pointers(argv);
  const auto variable_pointers = as_pointers(variables);
  pid_ = fork();
  if (pid_ < 0) throw_errno("cannot start " + program.string());
  if (pid_ == 0) {
    supervise({program.c_str(), argv_pointers.data(), variable_pointers.data(), command.directory.c_str(),
               streams.input, streams.output, streams.errors, control_.child.number(), command.locks,
               command.may_leave_daemons});
  }
  control_.child = Descriptor();
}

SupervisedProcess::~SupervisedProcess() {
  hang_up();
  waitpid(pid_, nullptr, 0);
}

void SupervisedProcess::hang_up() const { shutdown(control_.parent.number(), SHUT_WR); }

ProcessOutcome SupervisedProcess::outcome() const {
  using enum ProcessOutcome::Kind;
  SupervisorReport report;
  if (read(control_.parent.number(), &report, sizeof report) != sizeof report) return {unsupervised};
  if (report.start_errno != 0) return {not_started, report.start_errno};
  if (WIFSIGNALED(report.wait_status)) return {signalled, WTERMSIG(report.wait_status)};
  return {exited, WEXITSTATUS(report.wait_status)};
}

}  // namespace archgrid
