#pragma once

#include "agent/inventory/host_environment.hpp"
#include "core/base/strings.hpp"
#include "core/model/inventory.hpp"
#include "process/interactive.hpp"

namespace archgrid {

/// What a sandbox shows beside the system's own folders, which are read-only.
struct SandboxView {
  fs::path work_folder;  // it can write there, to `writable`, and to a private /tmp and /dev/shm
  Paths shared;          // read-only
  Paths hidden;          // wherever they lie; something shared below one is still shown
  Paths devices;
  bool has_network = false;
  fs::path alias;       // a further path of the work folder
  fs::path writable;    // without links
  fs::path mps_folder;  // if given, its steps are clients of the host's MPS, and so share its /dev/shm and IPC
  InputKind input = InputKind::none;  // a terminal is the command's own, as `run_interactive` makes it
};

/// The start of a command line that runs the rest of it in the sandbox.
Strings bubblewrap_command(const SandboxView& view);

/// Where clients reach the host's MPS daemon; empty if none is running.
fs::path running_mps_folder();

/// The device files that CUDA needs for these cards, and no other card's.
Paths devices_of(const std::vector<Card>& cards);

}  // namespace archgrid
