#pragma once

#include "agent/agent.hpp"
#include "cli/options.hpp"

namespace archgrid {

/// What `agent` takes, and `doctor` checks.
struct AgentOptions {
  AgentOptions() { host.disk = "100G"; }

  std::string config;
  ServerOptions server;
  HostOptions host;
  std::string data;
  std::string name;
  Strings allowed_repositories;
  Strings allowed_transports;
  std::string git_credentials;
  std::string canary_interval = "5m";
  std::string carried_builds = "projects";
  std::string slurm_file;
  bool allow_forks = false;
  bool wait_for_join = false;

  void add_to(const CommandLine& command);

  /// Unless the options name another server or token, those of the last join count. With neither, there is no URL.
  AgentSettings settings() const;
  AgentMode mode() const;
};

/// The folder that was named; else under sudo that of the packaged service, and else one of the user's.
fs::path agent_data_folder(const std::string& named);

bool is_packaged_agent_folder(const fs::path& folder);

}  // namespace archgrid
