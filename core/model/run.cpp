#include "core/model/run.hpp"

#include "core/base/long_json.hpp"

namespace archgrid {

ARCHGRID_JSON(Project, id, repository, name, is_private, matrix_path)
ARCHGRID_JSON(GuiltyAxis, phase, conditions, summary)
ARCHGRID_LONG_JSON(Run, id, revision, project, source, provenance, selection, local, keys, verdict, summary, problems,
                   unchecked, warnings, guilty_axes, created_at_ms, finished_at_ms, cells)
ARCHGRID_JSON(Attempt, id, cell_id, phase, host, outcome, log_bytes, started_at_ms, finished_at_ms)

BOOST_DESCRIBE_STRUCT(Cell, (),
                      (id, run_id, values, demand, required, expectations, expected, broken_expectation, tests,
                       failed_tests, host, reproduce, measure, finished_at_ms))

void to_json(Json& json, const Cell& value) {
  json = value.outcome;
  write_fields(json, value);
  json["demand"]["build"] = value.carried_build;
}

void from_json(const Json& json, Cell& value) {
  json.get_to(value.outcome);
  read_fields(json, value);
  if (const Json* demand = find_field(json, "demand")) read_field(*demand, "build", value.carried_build);
}

ARCHGRID_JSON_TEXT(Cell)

}  // namespace archgrid
