#include "core/model/outcome.hpp"

#include "core/base/long_json.hpp"

namespace archgrid {

ARCHGRID_JSON(ModuleCounts, total, native, jit, driver_too_old, no_code, unknown)
ARCHGRID_JSON(InspectedBinary, path, targets, toolkits, verdict, modules, uniform, needed_driver, needs_unknown_driver)
ARCHGRID_JSON(Evidence, arch, toolkit, nvcc, host_compiler, driver, cards, binaries, jit, libraries, artifact,
              reused_build_at_ms, platform, image, was_card_shared)
ARCHGRID_JSON(Outcome, state, reason, cause, fix, excerpt, warnings, evidence, gpu_work, rehearsal)
ARCHGRID_LONG_JSON(AttemptResult, outcome, tests, may_retry, artifact, needs_new_build, newer_commits, kernels,
                   lacks_tools, commits, outputs, measurements, lasting_warning)

Outcome explained(Outcome outcome) {
  const auto& rehearsal = outcome.rehearsal;
  if (!rehearsal || rehearsal->outcome == RehearsalOutcome::passed) return outcome;
  const bool has_failed = rehearsal->outcome == RehearsalOutcome::failed;
  outcome.reason = (has_failed ? "its rehearsal failed: " : "its rehearsal was inconclusive: ") + rehearsal->reason;
  outcome.cause = rehearsal->cause;
  outcome.fix = rehearsal->fix;
  outcome.excerpt = rehearsal->excerpt;
  return outcome;
}

}  // namespace archgrid
