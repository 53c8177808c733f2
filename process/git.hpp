#pragma once

#include <optional>

#include "process/process.hpp"

namespace archgrid {

inline constexpr std::string_view oldest_git = "2.25";

/// git in `folder`, deaf to the repository of any hook that started archgrid, and never asking for a password.
Command git_command(const fs::path& folder, const Strings& arguments);

/// Sets a variable of git's configuration for this command, and for every git that it starts.
void add_git_setting(Command& command, const std::string& name, const std::string& value);

/// Answers `origin`, such as https://github.com, and no other host with this password. It stays off the command line,
/// which any user can read, and no credential helper of the user's gets to store it.
void add_git_password(Command& command, const std::string& origin, const std::string& user,
                      const std::string& password);

/// The arguments that make an empty bare repository, for commit ids as long as this one.
Strings git_init_for(const std::string& commit);

/// git's output without its last newline; empty if git fails.
std::optional<std::string> ask_git(const fs::path& folder, const Strings& arguments);

/// The output of a command from `git_command`. Throws with git's own words if it fails.
std::string run_git(const Command& command, const std::stop_token& stop = {});

}  // namespace archgrid
