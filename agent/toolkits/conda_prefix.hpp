#pragma once

#include <string>

#include "core/base/files.hpp"
#include "core/base/strings.hpp"
#include "process/process.hpp"

// Folders of packages from conda-forge. Call the others only while holding the turn.
namespace archgrid {

/// One lock for all installs, because they share the download cache and micromamba itself.
Descriptor wait_for_turn(const OutputSink& progress);

fs::path download_cache();

/// `progress` gets micromamba's own output only if it fails: its advice on activating is not for our users.
ProcessOutcome run_micromamba(const char* action, const Strings& packages, const fs::path& root,
                              const OutputSink& progress);

/// Replaces what is there. Throws if it fails.
void create_prefix(const std::string& title, const Strings& packages, const fs::path& root, const OutputSink& progress);

}  // namespace archgrid
