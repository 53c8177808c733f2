#pragma once

#include <cstdint>
#include <stop_token>

#include "process/process.hpp"

namespace archgrid {

/// What a command has for its standard input.
enum class InputKind : std::uint8_t { none, pipe, terminal };

/// What `run_interactive` will give: `terminal` if this process's standard input is one, and else `pipe`.
InputKind interactive_input();

/// Like `run_process`, but it has no time limit, and this process's standard input is copied to the command.
/// The command never holds the user's terminal, into which it could type. It gets a pseudo-terminal of its own, all of
/// whose output goes to `on_output`.
ProcessOutcome run_interactive(const Command& command, const OutputSink& on_output, const OutputSink& on_errors,
                               const std::stop_token& stop);

}  // namespace archgrid
