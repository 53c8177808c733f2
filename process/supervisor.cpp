#include "process/supervisor.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <sys/syscall.h>
#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <chrono>
#include <csignal>
#include <string_view>

namespace archgrid {
namespace {

using namespace std::chrono_literals;

constexpr int control_descriptor = 3;

/// The fourth field of /proc/PID/stat, which follows a name that may hold anything.
pid_t parent_of(int proc, const char* pid) {
  const int folder = openat(proc, pid, O_RDONLY | O_DIRECTORY);
  const int file = openat(folder, "stat", O_RDONLY);
  std::array<char, 256> text{};
  const auto size = read(file, text.data(), text.size());
  close(file);
  close(folder);
  const std::string_view line(text.data(), size > 0 ? size : 0);
  const auto name_end = line.rfind(')');
  pid_t parent = 0;
  if (name_end != std::string_view::npos && name_end + 4 < line.size()) {
    std::from_chars(line.begin() + name_end + 4, line.end(), parent);
  }
  return parent;
}

/// Calls `visit` with the folder's descriptor, and each name in it that is a number. It allocates nothing.
template <typename Visit>
void for_each_number_in(const char* path, const Visit& visit) {
  const int folder = open(path, O_RDONLY | O_DIRECTORY);
  alignas(dirent64) std::array<char, 8192> entries{};
  for (ssize_t size = 0; (size = syscall(SYS_getdents64, folder, entries.data(), entries.size())) > 0;) {
    for (ssize_t offset = 0; offset < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(entries.data() + offset);
      offset += entry->d_reclen;
      const std::string_view name = entry->d_name;
      if (int number = 0; std::from_chars(name.begin(), name.end(), number).ec == std::errc())
        visit(folder, entry->d_name, number);
    }
  }
  close(folder);
}

/// Children that lead a process group take it with them. The rest of their offspring become children in turn.
void signal_children(int signal_number) {
  for_each_number_in("/proc", [&](int proc, const char* name, pid_t pid) {
    if (parent_of(proc, name) == getpid() && kill(-pid, signal_number) != 0) kill(pid, signal_number);
  });
}

class Family {
 public:
  Family(pid_t leader, int child_signals) : leader_(leader), child_signals_(child_signals) {}

  void wait_for_leader_or_hangup() {
    while (reap() && !leader_ended_) {
      std::array<pollfd, 2> watched{{{child_signals_, POLLIN, 0}, {control_descriptor, POLLIN, 0}}};
      poll(watched.data(), watched.size(), -1);
      if (watched[1].revents != 0) return;
    }
  }

  /// A process stuck in the kernel outlives even KILL, so both waits are bounded.
  void end_all() {
    if (!reap()) return;
    signal_children(SIGTERM);
    reap_for(5s);
    for (int round = 0; round < 300 && reap(); ++round) {
      signal_children(SIGKILL);
      reap_for(100ms);
    }
  }

  bool has_leader_ended() const { return leader_ended_; }
  int leader_status() const { return leader_status_; }

 private:
  /// Whether any child is left.
  bool reap() {
    signalfd_siginfo ignored{};
    while (read(child_signals_, &ignored, sizeof ignored) > 0) {
    }
    while (true) {
      int status = 0;
      const pid_t pid = waitpid(-1, &status, WNOHANG);
      if (pid <= 0) return pid == 0;
      if (pid == leader_) {
        leader_ended_ = true;
        leader_status_ = status;
      }
    }
  }

  void reap_for(std::chrono::milliseconds patience) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (reap() && std::chrono::steady_clock::now() < deadline) {
      pollfd watched{child_signals_, POLLIN, 0};
      poll(&watched, 1, 20);
    }
  }

  pid_t leader_;
  int child_signals_;
  bool leader_ended_ = false;
  int leader_status_ = SIGKILL;
};

[[noreturn]] void become_command(const SupervisedCommand& command, int failure_pipe) {
  setsid();
  if (command.input >= 0 && isatty(STDIN_FILENO) != 0) ioctl(STDIN_FILENO, TIOCSCTTY, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int number = 1; number < NSIG; ++number) static_cast<void>(signal(number, SIG_DFL));
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  if (*command.directory == '\0' || chdir(command.directory) == 0) {
    execve(command.program, command.argv, command.environment);
  }
  const int error = errno;
  _exit(write(failure_pipe, &error, sizeof error) > 0 ? 127 : 126);
}

void keep_only_own_descriptors(const SupervisedCommand& command) {
  if (command.input >= 0) dup2(command.input, STDIN_FILENO);
  dup2(command.output, STDOUT_FILENO);
  dup2(command.errors, STDERR_FILENO);
  dup2(command.control, control_descriptor);
  fcntl(control_descriptor, F_SETFD, FD_CLOEXEC);
  for_each_number_in("/proc/self/fd", [&](int listing, const char* /*name*/, int number) {
    const bool is_lock = std::ranges::find(command.locks, number) != command.locks.end();
    if (number > control_descriptor && number != listing && !is_lock) close(number);
  });
  if (command.input >= 0) return;
  close(STDIN_FILENO);
  open("/dev/null", O_RDONLY);
}

}  // namespace

void supervise(const SupervisedCommand& command) {
  // Signals meant for the parent must not stop the clean-up.
  sigset_t signals;
  sigfillset(&signals);
  sigprocmask(SIG_SETMASK, &signals, nullptr);
  static_cast<void>(signal(SIGCHLD, SIG_DFL));
  setsid();
  prctl(PR_SET_NAME, "step-supervisor");
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  keep_only_own_descriptors(command);

  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  const int child_signals = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
  std::array<int, 2> failure_pipe{};
  const pid_t leader = child_signals >= 0 && pipe2(failure_pipe.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (leader == 0) become_command(command, failure_pipe[1]);

  SupervisorReport report;
  if (leader < 0) {
    report.start_errno = errno;
  } else {
    close(failure_pipe[1]);
    if (read(failure_pipe[0], &report.start_errno, sizeof report.start_errno) <= 0) report.start_errno = 0;
    Family family(leader, child_signals);
    family.wait_for_leader_or_hangup();
    if (!command.may_leave_daemons || !family.has_leader_ended()) family.end_all();
    report.wait_status = family.leader_status();
  }
  send(control_descriptor, &report, sizeof report, MSG_NOSIGNAL);
  _exit(0);
}

}  // namespace archgrid
