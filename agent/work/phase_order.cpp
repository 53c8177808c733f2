#include "agent/work/phase_order.hpp"

#include "agent/work/refused_work.hpp"
#include "core/base/json.hpp"

namespace archgrid {
namespace {

/// The same fields both ways. The matrix and the cell are made anew from their text and values.
template <typename Order, typename Visit>
void visit_fields(Order& order, const Visit& visit) {
  visit("phase", order.phase);
  visit("matrix_text", order.matrix.canonical_text);
  visit("selection", order.selection);
  visit("values", order.cell.values);
  visit("trust", order.trust);
  visit("gpu", order.gpu);
  visit("driver", order.driver);
  visit("arch", order.arch);
  visit("toolkit", order.toolkit);
  visit("folder", order.folder);
  visit("alias", order.alias);
  visit("step_folder", order.step_folder);
  visit("borrowed_objects", order.borrowed_objects);
  visit("newer_commits", order.newer_commits);
  visit("library_folder", order.library_folder);
  visit("artifact_file", order.artifact_file);
  visit("tests_elsewhere", order.tests_elsewhere);
  visit("record", order.record);
}

}  // namespace

void to_json(Json& json, const PhaseOrder& value) {
  visit_fields(value, [&](const char* name, const auto& field) { json[name] = field; });
}

void from_json(const Json& json, PhaseOrder& value) {
  visit_fields(value, [&](const char* name, auto& field) { read_field(json, name, field); });
  value.matrix = parse_matrix(value.matrix.canonical_text, "matrix_text");
  value.cell = own_cell(value.matrix, value.selection, value.cell.values);
}

std::string encode(const PhaseOrder& value) { return dump_json(Json(value)); }
void decode_into(std::string_view text, PhaseOrder& value) { from_json(parse_json(text), value); }

ARCHGRID_JSON(PhaseResult, report, record)

PlannedCell own_cell(const Matrix& matrix, const Selection& selection, const Values& values) {
  const auto plan = make_plan(matrix, selection);
  const auto cell = std::ranges::find(plan.cells, values, &PlannedCell::values);
  if (cell == plan.cells.end()) throw RefusedWork("the matrix file has no such cell");
  return *cell;
}

AttemptReport report_of_error(const std::exception& error) {
  const bool is_final =
      dynamic_cast<const RefusedWork*>(&error) != nullptr || dynamic_cast<const InputError*>(&error) != nullptr;
  return {.outcome = Outcome{CellState::error, error.what()}, .may_retry = !is_final};
}

}  // namespace archgrid
