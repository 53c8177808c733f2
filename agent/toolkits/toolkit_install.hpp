#pragma once

#include "agent/toolkits/toolkit_request.hpp"
#include "process/process.hpp"

namespace archgrid {

struct InstallOutcome {
  Toolkit toolkit;
  bool installed = false;  // false if it was there already
};

/// Makes sure that archgrid's own folder has the toolkit, and that it compiles a kernel. Waits for other installs.
/// After a failure or a kill, no search finds the partial toolkit, and the next call starts it again.
InstallOutcome install_toolkit(const ToolkitRequest& request, const OutputSink& progress);

/// Makes sure that a toolkit has cuQuantum, from NVIDIA's wheels if the host has none for it. A failure or a kill
/// leaves nothing that a search finds.
InstallOutcome install_cuquantum(const Toolkit& toolkit, const OutputSink& progress);

/// Adds what the witness needs, if the toolkit lacks it. A failure is only reported, as cells can run without it.
Toolkit with_cupti(const Toolkit& toolkit, const OutputSink& progress);

}  // namespace archgrid
