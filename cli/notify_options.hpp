#pragma once

#include "cli/command_line.hpp"
#include "server/base/settings.hpp"

namespace archgrid {

/// The server's options for mail and webhooks.
struct NotifyOptions {
  Strings addresses;
  std::string smtp_url;
  std::string smtp_user;
  std::string smtp_password_file;
  std::string mail_from;
  std::string secret_file;
  std::string ca_file;

  void add_to(const CommandLine& command);

  /// Call once the repositories' rules are there. Throws InputError if an address could never be reached.
  void load(ServerSettings& settings) const;
};

}  // namespace archgrid
