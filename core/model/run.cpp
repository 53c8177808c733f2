#include "core/model/run.hpp"

#include "core/base/json.hpp"

namespace archgrid {

ARCHGRID_JSON(Project, id, repository, name, is_private, matrix_path)
ARCHGRID_JSON(Cell, state, reason, cause, fix, excerpt, warnings, evidence, gpu_work, id, run_id, values, demand,
              required, expectations, expected, broken_expectation, tests, failed_tests, host, reproduce,
              finished_at_ms)
ARCHGRID_JSON(GuiltyAxis, phase, conditions, summary)
ARCHGRID_JSON(Run, id, revision, project, source, provenance, selection, local, keys, verdict, summary, problems,
              unchecked, guilty_axes, created_at_ms, finished_at_ms, cells)
ARCHGRID_JSON(Attempt, id, cell_id, phase, host, outcome, log_bytes, started_at_ms, finished_at_ms)

}  // namespace archgrid
