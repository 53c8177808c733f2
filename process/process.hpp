#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <stop_token>
#include <string>
#include <string_view>

#include "core/base/files.hpp"
#include "core/base/strings.hpp"
#include "core/base/waiting.hpp"

namespace archgrid {

using Environment = std::map<std::string, std::string>;

/// This process's environment, without what could speak to a server in its name.
Environment inherited_environment();

struct Command {
  Strings argv;        // a bare program name is looked up in the command's own PATH
  fs::path directory;  // default: the current one
  Environment environment = inherited_environment();
  Milliseconds timeout = std::chrono::minutes(1);
  std::vector<int> locks;  // descriptors that stay open until all its processes have ended, even if this one dies
  bool may_leave_daemons = false;  // if it ends by itself; only for a program of the host's own
};

struct ProcessOutcome {
  enum class Kind : std::uint8_t { exited, signalled, timed_out, cancelled, not_started, unsupervised };

  Kind kind = Kind::exited;
  int code = 0;               // the exit code, the signal, the time limit in seconds, or errno
  Milliseconds suspended{0};  // how long this process was stopped meanwhile, which does not count against the limit

  bool succeeded() const { return kind == Kind::exited && code == 0; }

  /// Completes "the step …", as in "exited with code 2".
  std::string describe() const;
};

using OutputSink = std::function<void(std::string_view)>;

/// Runs a command with no input. When this returns, or this process dies, nothing that the command started is
/// left, daemons included. Without `on_errors`, standard error goes to `on_output` too, in order.
ProcessOutcome run_process(const Command& command, const OutputSink& on_output, const std::stop_token& stop = {},
                           const OutputSink& on_errors = {});

struct CapturedProcess {
  ProcessOutcome outcome;
  std::string output;
  std::string errors;
};

CapturedProcess capture_process(const Command& command, const std::stop_token& stop = {});

/// Empty if `search_path` (as in PATH) has no such executable.
fs::path find_program(const std::string& name, std::string_view search_path);

}  // namespace archgrid
