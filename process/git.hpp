#pragma once

#include <optional>

#include "process/process.hpp"

namespace archgrid {

/// git in `folder`, deaf to the repository of any hook that started archgrid, and never asking for a password.
Command git_command(const fs::path& folder, const Strings& arguments);

/// git's output without its last newline; empty if git fails.
std::optional<std::string> ask_git(const fs::path& folder, const Strings& arguments);

/// The output of a command from `git_command`. Throws with git's own words if it fails.
std::string run_git(const Command& command, const std::stop_token& stop = {});

}  // namespace archgrid
