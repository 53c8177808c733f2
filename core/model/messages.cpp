#include "core/model/messages.hpp"

#include "core/base/json.hpp"
#include "core/model/demand.hpp"
#include "core/model/expectation.hpp"
#include "core/model/host.hpp"

namespace archgrid {

ARCHGRID_JSON(CarriedBuild, toolkit, work_root, lacks)
ARCHGRID_JSON(Demand, arch, gpu, toolkit, driver, needs, gpus, has_tests, is_carried, build, witness)
ARCHGRID_JSON(Expectation, where, test, cause, reason)
ARCHGRID_JSON(Selection, only, arch, subset, no_reuse)
ARCHGRID_JSON(RememberedCard, card, state, reason)
ARCHGRID_JSON(Host, id, name, release, online, inventory, cards, state)
ARCHGRID_JSON(ModuleCounts, total, native, jit, driver_too_old, no_code)
ARCHGRID_JSON(InspectedBinary, path, targets, toolkits, verdict, modules, uniform, needed_driver)
ARCHGRID_JSON(Evidence, arch, toolkit, nvcc, host_compiler, driver, cards, binaries, jit, libraries, artifact,
              reused_build_at_ms)
ARCHGRID_JSON(Provenance, ref, base, pull_request, dirty, trust)
ARCHGRID_JSON(GithubJob, workflow_run, head_commit, approver)
ARCHGRID_JSON(RunRequest, request_id, source, matrix_text, selection, provenance, supersedes, github)
ARCHGRID_JSON(Registration, protocol, host, agent_id, release, inventory)
ARCHGRID_JSON(Claim, protocol, host, agent_id, claim_id, phase, busy_capabilities, held_cells)
ARCHGRID_JSON(Assignment, run_id, cell_id, source, trust, matrix_digest, matrix_text, selection, values, gpu,
              build_lease, test_lease, lease_ms, lifted_quarantines, makes_artifact, artifact, ref, earlier_commits)
ARCHGRID_JSON(Outcome, state, reason, cause, fix, excerpt, warnings, evidence, gpu_work)
ARCHGRID_JSON(AttemptReport, outcome, tests, may_retry, artifact, needs_new_build, newer_commits, kernels)

}  // namespace archgrid
