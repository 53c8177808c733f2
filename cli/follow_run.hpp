#pragma once

#include "cli/command_line.hpp"
#include "client/api_client.hpp"
#include "core/model/run.hpp"

namespace archgrid {

struct FollowOptions {
  bool json = false;
  bool no_wait = false;
  bool verbose = false;
  bool has_pages = true;  // the server will outlive this command
  bool is_kept = true;    // its results will, too
  std::string data;       // of a local run, if its owner named the folder
  std::function<void(const Run&)> on_printed;

  void add_json_flag(const CommandLine& command);
  void add_no_wait_flag(const CommandLine& command);
  void add_verbose_flag(const CommandLine& command);
};

/// Posts a request that answers with a run, shows that run's progress until it ends, and prints it.
/// If the server loses the run, as in a restore, a request for a new run is posted again. An interruption cancels the
/// run. Returns the exit code.
int post_and_follow_run(const ServerAccess& server, const std::string& path, const std::string& body,
                        const FollowOptions& options);

}  // namespace archgrid
