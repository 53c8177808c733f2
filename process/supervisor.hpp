#pragma once

#include <span>

namespace archgrid {

/// Everything is prepared before the fork, because the supervisor may not allocate.
struct SupervisedCommand {
  const char* program;
  char* const* argv;
  char* const* environment;
  const char* directory;
  int input;  // -1 for none; a terminal becomes the command's controlling one
  int output;
  int errors;
  int control;                 // a socket: the parent's hanging up asks for an end, and a SupervisorReport goes back
  std::span<const int> locks;  // kept open
  bool may_leave_daemons;
};

struct SupervisorReport {
  int start_errno = 0;
  int wait_status = 0;
};

/// The body of a freshly forked child. Starts the command and adopts its orphans. When the command ends or the
/// parent hangs up, it ends every descendant: with TERM, and after five seconds with KILL.
[[noreturn]] void supervise(const SupervisedCommand& command);

}  // namespace archgrid
