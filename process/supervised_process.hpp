#pragma once

#include <sys/types.h>

#include "core/base/files.hpp"
#include "process/process.hpp"

namespace archgrid {

/// The two ends of a pipe, a socket pair or a pseudo-terminal.
struct Channel {
  Descriptor parent;
  Descriptor child;
};

/// From the child to the parent, whose end never blocks.
Channel make_output_pipe();

/// Passes on one block of a descriptor that never blocks. False when there was none; at the end of the stream,
/// `descriptor` becomes -1, so that polling it stops too.
bool forward_output(int& descriptor, const OutputSink& sink);

/// Empty if the command's PATH has no such program.
fs::path program_of(const Command& command);

/// The parent's side of a supervisor. However it is left, the command is ended and waited for.
class SupervisedProcess {
 public:
  struct Streams {
    int input = -1;  // none
    int output = -1;
    int errors = -1;
  };

  SupervisedProcess(const Command& command, const fs::path& program, const Streams& streams);
  SupervisedProcess(const SupervisedProcess&) = delete;
  SupervisedProcess& operator=(const SupervisedProcess&) = delete;
  ~SupervisedProcess();

  /// Asks for the command's end.
  void hang_up() const;

  /// Becomes readable when all of the command's processes have ended.
  int report_descriptor() const { return control_.parent.number(); }

  /// Waits for that.
  ProcessOutcome outcome() const;

 private:
  Channel control_;
  pid_t pid_ = -1;
};

}  // namespace archgrid
