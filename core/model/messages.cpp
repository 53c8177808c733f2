#include "core/model/messages.hpp"

#include "core/base/json.hpp"
#include "core/model/expectation.hpp"
#include "core/model/host.hpp"

namespace archgrid {

ARCHGRID_JSON(Expectation, where, test, cause, reason)
ARCHGRID_JSON_TEXT(std::vector<Expectation>)
ARCHGRID_JSON(Selection, only, arch, subset, no_reuse, rehearse)
ARCHGRID_JSON(RememberedCard, card, state, reason)
ARCHGRID_JSON(Host, id, name, release, online, inventory, cards, state)
ARCHGRID_JSON(Provenance, ref, base, pull_request, dirty, trust, bisection_id)
ARCHGRID_JSON(GithubJob, workflow_run, head_commit, approver, is_routine)
ARCHGRID_JSON(RunRequest, request_id, source, matrix_text, selection, provenance, supersedes, github)
ARCHGRID_JSON(Registration, protocol, host, agent_id, release, inventory)
ARCHGRID_JSON(Claim, protocol, host, agent_id, claim_id, phase, busy_capabilities, held_cells, builds_ahead)

RunPurpose purpose_of(const Provenance& provenance) {
  if (provenance.trust == Trust::contributed) return RunPurpose::contributed;
  if (provenance.bisection_id) return RunPurpose::probe;
  if (provenance.pull_request) return RunPurpose::pull_request;
  return provenance.dirty || provenance.trust == Trust::fork ? RunPurpose::probe : RunPurpose::branch;
}

}  // namespace archgrid
