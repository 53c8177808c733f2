#pragma once

#include <atomic>

#include "agent/base/settings.hpp"
#include "agent/folders/kept_folders.hpp"
#include "agent/launchers/launcher.hpp"
#include "agent/source/snapshot.hpp"

namespace archgrid {

/// What only the agent of `archgrid run`, `pack` or `shell` has.
struct LocalRun {
  const Snapshot* snapshot = nullptr;   // the only one that it will build
  fs::path pack_folder;                 // the artifact of each PackJob goes there, under its cell's id
  KeptFolders* kept_folders = nullptr;  // if given, it makes the folder of each build
};

/// What the jobs of one agent share.
struct JobContext {
  const AgentSettings& settings;
  Launcher& launcher;
  LocalRun local_run;
  std::stop_token drain;
  std::atomic<std::int64_t> work_bytes = 0;  // in all their folders
  std::mutex mirrors;                        // held to fetch into them or to trim them
};

}  // namespace archgrid
