#include "core/model/outcome.hpp"

#include "core/base/json.hpp"

namespace archgrid {

ARCHGRID_JSON(ModuleCounts, total, native, jit, driver_too_old, no_code, unknown)
ARCHGRID_JSON(InspectedBinary, path, targets, toolkits, verdict, modules, uniform, needed_driver, needs_unknown_driver)
ARCHGRID_JSON(Evidence, arch, toolkit, nvcc, host_compiler, driver, cards, binaries, jit, libraries, artifact,
              reused_build_at_ms, platform)
ARCHGRID_JSON(Outcome, state, reason, cause, fix, excerpt, warnings, evidence, gpu_work)
ARCHGRID_JSON(AttemptResult, outcome, tests, may_retry, artifact, needs_new_build, newer_commits, kernels)

}  // namespace archgrid
