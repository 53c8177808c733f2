#pragma once

#include "process/process.hpp"

namespace archgrid {

/// The micromamba on PATH. Failing that, a pinned release from its makers or from ARCHGRID_MICROMAMBA_URL, which is
/// kept in the user's data folder and never run unless its SHA-256 is right.
fs::path obtain_micromamba(const OutputSink& progress);

}  // namespace archgrid
