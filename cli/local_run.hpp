#pragma once

#include "cli/follow_run.hpp"
#include "cli/options.hpp"

namespace archgrid {

/// What `run` and `pack` both take.
struct LocalRunOptions {
  MatrixOptions matrix;
  HostOptions host;
  FollowOptions follow;
  std::string listen;
  bool serve = false;
  bool install_toolkits = false;

  void add_to(const CommandLine& command);
};

/// Runs the matrix with a server and an agent in this process, and prints the run. With a `pack_folder`, it only
/// builds, and leaves each cell's artifact there. Returns the exit code.
int run_locally(LocalRunOptions options, const Matrix& matrix, const fs::path& pack_folder = {});

}  // namespace archgrid
