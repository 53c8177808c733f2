#include "agent/phases/phase_order.hpp"

#include "agent/base/refused_work.hpp"
#include "core/base/json.hpp"

namespace archgrid {
namespace {

/// The same fields both ways, under the names that spools have. The matrix and the cell are made anew from their text
/// and values.
template <typename Prepared, typename Visit>
void visit_fields(Prepared& cell, const Visit& visit) {
  visit("matrix_text", cell.matrix.canonical_text);
  visit("selection", cell.selection);
  visit("values", cell.planned.values);
  visit("trust", cell.trust);
  visit("gpu", cell.tools.gpu);
  visit("driver", cell.tools.driver.number);
  visit("driver_cuda", cell.tools.driver.cuda);
  visit("arch", cell.tools.arch);
  visit("toolkit", cell.tools.toolkit);
  visit("compiler", cell.tools.compiler);
  visit("shortage", cell.tools.shortage);
  visit("image", cell.tools.image);
  visit("folder", cell.folders.work);
  visit("alias", cell.folders.alias);
  visit("step_folder", cell.folders.steps);
  visit("borrowed_objects", cell.folders.borrowed_objects);
  visit("library_folder", cell.folders.libraries);
  visit("lack_in_source", cell.lack_in_source);
  visit("only_tests", cell.only_tests);
}

}  // namespace

void to_json(Json& json, const PreparedCell& value) {
  visit_fields(value, [&](const char* name, const auto& field) { write_field(json, name, field); });
}

void from_json(const Json& json, PreparedCell& value) {
  visit_fields(value, [&](const char* name, auto& field) { read_field(json, name, field); });
  value.matrix = parse_matrix(value.matrix.canonical_text, "matrix_text");
  value.planned = own_cell(value.matrix, value.selection, value.planned.values);
}

/// Only a cluster's nodes get orders as JSON, so no two phases share a machine, and none has a cache.
void to_json(Json& json, const PhaseOrder& value) {
  json = value.cell;
  json["phase"] = value.phase();
  if (const auto* build = std::get_if<BuildOrder>(&value.task)) json["artifact_file"] = build->artifact_file;
  if (const auto* test = std::get_if<TestOrder>(&value.task)) json["record"] = test->record;
}

void from_json(const Json& json, PhaseOrder& value) {
  json.get_to(value.cell);
  if (required_field<Phase>(json, "phase") == Phase::test) {
    value.task = TestOrder{required_field<BuildRecord>(json, "record"), BuiltOn::another_machine};
  } else {
    const auto file = required_field<fs::path>(json, "artifact_file");
    value.task = BuildOrder{file.empty() ? Destination::other_node : Destination::other_host, file};
  }
}

void to_json(Json& json, const PhaseResult& value) { json = {{"report", value.attempt}, {"record", value.record}}; }

void from_json(const Json& json, PhaseResult& value) {
  read_field(json, "report", value.attempt);
  read_field(json, "record", value.record);
}

ARCHGRID_JSON_TEXT(PreparedCell)
ARCHGRID_JSON_TEXT(PhaseOrder)
ARCHGRID_JSON_TEXT(PhaseResult)

PlannedCell own_cell(const Matrix& matrix, const Selection& selection, const Values& values) {
  auto cell = plan_one_cell(matrix, selection, values);
  if (!cell) throw RefusedWork("the matrix file has no such cell");
  return std::move(*cell);
}

}  // namespace archgrid
