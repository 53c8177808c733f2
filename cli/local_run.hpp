#pragma once

#include <memory>
#include <string>

#include "agent/source/snapshot.hpp"
#include "cli/follow_run.hpp"
#include "cli/options.hpp"
#include "core/matrix/plan.hpp"

namespace archgrid {

/// What `run`, `pack` and `shell` take.
struct LocalRunOptions {
  MatrixOptions matrix;
  HostOptions host;
  FollowOptions follow;
  std::string listen;
  bool serve = false;
  bool install_toolkits = false;
  bool keep = false;

  /// Which cells, and where and how they work.
  void add_place_options(const CommandLine& command);
  /// Those, and how the run is shown.
  void add_to(const CommandLine& command);
  void add_keep_flag(const CommandLine& command);

  fs::path data_folder() const;

  /// For the user's own code on the user's own machine. It has no data folder and no cache yet.
  AgentSettings agent_settings() const;
  void lend_cache(AgentSettings& settings, const fs::path& data) const;

  /// Prints its warnings. Null for a bundled suite.
  std::unique_ptr<Snapshot> take_snapshot(const Matrix& parsed_matrix, const fs::path& work_root) const;
};

/// What --install-toolkits does.
void install_missing_toolkits(const Plan& plan, const AgentSettings& settings);

/// Runs the matrix with a server and an agent in this process, and prints the run. With a `pack_folder`, it only
/// builds, and leaves each cell's artifact there. Returns the exit code.
int run_locally(LocalRunOptions options, const Matrix& matrix, const fs::path& pack_folder = {});

}  // namespace archgrid
