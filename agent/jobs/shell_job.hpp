#pragma once

#include <cstdint>
#include <stop_token>

#include "agent/base/settings.hpp"
#include "agent/jobs/job_context.hpp"
#include "agent/phases/shell_phase.hpp"
#include "core/matrix/matrix.hpp"
#include "core/matrix/plan.hpp"
#include "core/model/selection.hpp"
#include "process/process.hpp"

namespace archgrid {

/// What the work folder holds when a shell opens.
enum class ShellStart : std::uint8_t { built, source_only };

/// What `archgrid shell` asks of this machine.
struct ShellJob {
  const Matrix& matrix;
  Selection selection;
  PlannedCell cell;
  LocalRun local_run;  // without a snapshot for a bundled suite
  ShellStart start = ShellStart::built;
  OutputSink log;  // the build's, and archgrid's notes; secrets are masked
  ShellOutput output;
};

/// Prepares and builds the cell as any job does, but with no server, and opens a shell in place of its tests. Neither a
/// failed build nor a missing card prevents that. Returns the shell's exit code. Throws for a fault of the host, and on
/// `stop`.
int do_shell_job(const AgentSettings& settings, const ShellJob& job, const std::stop_token& stop);

}  // namespace archgrid
