#include "server/store/runs.hpp"

#include "core/base/digest.hpp"
#include "core/verdict/verdict.hpp"
#include "server/store/cells.hpp"
#include "server/store/connection.hpp"
#include "server/store/last_results.hpp"
#include "server/store/projects.hpp"
#include "server/store/run_places.hpp"

namespace archgrid {

namespace {

const std::string select_runs =
    "SELECT runs.*, repository, name, is_private, matrix_path FROM runs JOIN projects ON projects.id = project_id ";

Run read_run(const Rows& row) {
  return {.id = row.integer("id"),
          .revision = row.integer("revision"),
          .project = Project{row.integer("project_id"), row.text("repository"), row.text("name"),
                             row.flag("is_private"), row.text("matrix_path")},
          .source = decode<Source>(row.text("source")),
          .provenance =
              Provenance{row.text("ref"), row.text("base"), row.optional_integer("pull_request"), row.flag("dirty"),
                         from_name<Trust>(row.text("trust")), row.optional_integer("bisection_id")},
          .selection = decode<Selection>(row.text("selection")),
          .local = row.flag("local"),
          .keys = decode<Strings>(row.text("keys")),
          .verdict = row.optional_name<Verdict>("verdict"),
          .unchecked = decode<Strings>(row.text("unchecked")),
          .warnings = decode<Strings>(row.text("warnings")),
          .created_at_ms = row.integer("created_at_ms"),
          .finished_at_ms = row.optional_integer("finished_at_ms")};
}

}  // namespace

NewRun insert_run(Connection& connection, const RunRequest& request, const Plan& plan, const RunOrigin& origin) {
  const auto project_id =
      ensure_project(connection, {0, origin.repository, plan.name, origin.is_private, origin.matrix_path});
  const auto matrix_sha256 = sha256_hex(request.matrix_text);
  connection.execute("INSERT OR IGNORE INTO matrices VALUES (?, ?)", matrix_sha256, request.matrix_text);

  const auto& provenance = request.provenance;
  const auto run_id = connection.insert(
      R"(INSERT INTO runs (request_id, project_id, purpose, source, ref, base, pull_request, dirty, trust, local,
                           selection, keys, unchecked, created_at_ms, matrix_sha256, workflow_run, supersedes, started_by,
                           bisection_id, rule_key, is_routine, awaits_review, measure, is_whole, warnings)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?))",
      request.request_id, project_id, purpose_of(provenance), encode(request.source), provenance.ref, provenance.base,
      provenance.pull_request, provenance.dirty, provenance.trust, origin.local, encode(request.selection),
      encode(plan.keys), encode(plan.unchecked), unix_time_ms(), matrix_sha256, request.github.workflow_run,
      request.supersedes, origin.started_by, provenance.bisection_id, origin.rule_key, request.github.is_routine,
      !origin.local && purpose_of(provenance) == RunPurpose::branch, encode(plan.measure), plan.is_whole,
      encode(plan.warnings));
  place_new_run(connection, run_id, origin.rerun_of);
  NewRun run{run_id, insert_cells(connection, project_id, run_id, plan.cells)};
  mark_cells_by_last_results(connection, run_id);
  return run;
}

std::vector<std::int64_t> superseded_runs(Connection& connection, std::int64_t run_id) {
  return connection.all([](const Rows& row) { return row.integer("id"); }, R"(
      SELECT runs.id AS id FROM runs AS own
      CROSS JOIN runs INDEXED BY runs_that_supersede USING (project_id, ref, trust, selection)
      WHERE own.id = ? AND own.supersedes AND runs.supersedes AND runs.verdict IS NULL
        AND runs.pull_request IS own.pull_request AND runs.place < own.place
        AND (own.source ->> 'kind' != 'bundled' OR runs.started_by = own.started_by)
        AND runs.source ->> 'digest' != own.source ->> 'digest')",
                        run_id);
}

bool was_started_by(Connection& connection, std::int64_t run_id, const std::string& identity) {
  return connection.integer("SELECT 1 FROM runs WHERE id = ? AND started_by = ?", run_id, identity).has_value();
}

std::optional<std::int64_t> find_run_of_request(Connection& connection, const std::string& request_id) {
  return connection.integer("SELECT id FROM runs WHERE request_id = ?", request_id);
}

std::optional<Run> find_run(Connection& connection, std::int64_t id) {
  return connection.first(read_run, select_runs + "WHERE runs.id = ?", id);
}

std::optional<Run> find_whole_run(Connection& connection, std::int64_t id) {
  auto run = find_run(connection, id);
  if (run) {
    run->cells = cells_of_run(connection, id);
    judge_run(*run);
  }
  return run;
}

std::vector<Run> list_runs(Connection& connection, std::int64_t project_id, std::int64_t before_id,
                           std::int64_t limit) {
  return connection.all(read_run, select_runs + "WHERE project_id = ? AND runs.id < ? ORDER BY runs.id DESC LIMIT ?",
                        project_id, before_id == 0 ? INT64_MAX : before_id, limit);
}

std::vector<Run> list_runs_of_projects(Connection& connection, const std::vector<std::int64_t>& project_ids,
                                       std::int64_t before_id, std::int64_t limit) {
  return connection.all(
      read_run,
      select_runs +
          "WHERE +project_id IN (SELECT value FROM json_each(?)) AND runs.id < ? ORDER BY runs.id DESC LIMIT ?",
      encode(project_ids), before_id == 0 ? INT64_MAX : before_id, limit);
}

std::vector<Run> latest_runs(Connection& connection, std::int64_t project_id, std::int64_t limit) {
  return connection.all(read_run,
                        select_runs + "WHERE project_id = ? AND bisection_id IS NULL ORDER BY runs.id DESC LIMIT ?",
                        project_id, limit);
}

std::vector<std::int64_t> unfinished_local_runs(Connection& connection) {
  return connection.all([](const Rows& row) { return row.integer("id"); },
                        "SELECT id FROM runs WHERE local AND verdict IS NULL");
}

std::string load_matrix_text(Connection& connection, std::int64_t run_id) {
  return connection
      .first([](const Rows& row) { return row.text("matrix_text"); },
             "SELECT matrix_text FROM runs JOIN matrices ON sha256 = matrix_sha256 WHERE id = ?", run_id)
      .value();
}

RunRules load_run_rules(Connection& connection, std::int64_t run_id) {
  const auto read = [](const Rows& row) {
    return RunRules{decode<MeasureRules>(row.text("measure")), row.flag("is_whole")};
  };
  return connection.first(read, "SELECT measure, is_whole FROM runs WHERE id = ?", run_id).value();
}

void save_unchecked(Connection& connection, std::int64_t run_id, const Strings& unchecked) {
  connection.execute("UPDATE runs SET unchecked = ? WHERE id = ?", encode(unchecked), run_id);
}

bool touch_run(Connection& connection, std::int64_t id) {
  connection.execute("UPDATE runs SET revision = revision + 1 WHERE id = ?", id);
  return connection
      .integer(R"(
      SELECT 1 FROM runs WHERE id = ?1 AND verdict IS NULL
      AND NOT EXISTS (SELECT 1 FROM cells INDEXED BY cells_under_way WHERE run_id = ?1 AND finished_at_ms IS NULL))",
               id)
      .has_value();
}

void record_verdict(Connection& connection, std::int64_t id) {
  connection.execute("UPDATE runs SET verdict = ?, finished_at_ms = ? WHERE id = ?",
                     find_whole_run(connection, id)->verdict, unix_time_ms(), id);
}

}  // namespace archgrid
