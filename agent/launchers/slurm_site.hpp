#pragma once

#include <set>

#include "core/base/files.hpp"
#include "core/base/strings.hpp"
#include "core/base/waiting.hpp"
#include "core/cuda/arch.hpp"

namespace archgrid {

/// Where one kind of job goes.
struct SlurmTarget {
  std::string partition;
  std::string cluster;  // empty for the login node's own
  Strings options;      // for sbatch, with the partition and the cluster
};

/// Nodes with one kind of card.
struct SlurmCards {
  Arch gpu;          // the capability
  std::string type;  // the site's name for it; may be empty
  int per_node = 1;
  bool has_gres = true;  // Slurm hands out the cards; without that, a job finds them on its node
  SlurmTarget target;
};

/// What a cluster's admin says of it.
struct SlurmSite {
  std::string setup;   // shell lines for every job
  Strings toolkits;    // shell lines, each of which puts one nvcc on PATH
  std::string driver;  // on the GPU nodes; may be empty
  SlurmTarget build;   // also for tests that need no card
  std::vector<SlurmCards> cards;
  std::size_t max_jobs = 8;
  Milliseconds poll = std::chrono::seconds(30);

  std::set<std::string> clusters() const;
};

/// Throws InputError as "FILE:LINE: KEY: problem".
SlurmSite load_slurm_site(const fs::path& file);

}  // namespace archgrid
