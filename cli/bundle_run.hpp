#pragma once

#include "cli/local_run.hpp"

namespace archgrid {

struct BundleRunOptions {
  LocalRunOptions run;
  std::string report;
  bool yes = false;
};

/// Shows what the bundle would run, asks, runs the cells that fit and writes the report. Returns the exit code.
int run_bundle(const BundleRunOptions& options);

}  // namespace archgrid
