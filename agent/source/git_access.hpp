#pragma once

#include <stop_token>

#include "agent/base/settings.hpp"
#include "core/model/states.hpp"
#include "process/git.hpp"

namespace archgrid {

/// How one run's code is fetched: over which transports, and with whose passwords.
class GitAccess {
 public:
  /// Throws RefusedWork if the owner allows no transport for the repository.
  GitAccess(const SourcePolicy& policy, const std::string& repository, Trust trust, std::stop_token stop);

  /// The repository's, as it is fetched.
  const std::string& url() const { return url_; }
  Trust trust() const { return trust_; }

  /// For work that needs no network.
  std::string run(const fs::path& folder, const Strings& arguments) const;

  /// A command that speaks to the repository itself.
  Command to_repository(const fs::path& folder, const Strings& arguments) const;

  /// A command that follows the commit's own files to `url`, which is empty if it needs none. A fork's get neither
  /// the owner's git settings nor any password, and only https.
  Command for_files(const fs::path& folder, const Strings& arguments, const std::string& url = {}) const;

  /// Whether the commit's files may send git to this address.
  bool may_follow(const std::string& url) const;

  /// Throws LackingHost if `url` wants a password that the command lacks, and else with git's words.
  std::string run(const Command& command, const std::string& url) const;

 private:
  void offer_credential(Command& command, const std::string& url) const;
  Strings transports_for_files() const;

  const SourcePolicy& policy_;
  std::string url_;
  Trust trust_;
  std::stop_token stop_;
};

/// The https address of an ssh one, as a server that has both serves it. Any other stays as it is.
std::string as_https(const std::string& url);

}  // namespace archgrid
