#include "server/scheduling/runs.hpp"

#include "core/base/digest.hpp"
#include "core/base/log.hpp"
#include "core/matrix/bundled.hpp"
#include "server/base/refusal.hpp"
#include "server/scheduling/cpu_choice.hpp"
#include "server/scheduling/queue.hpp"
#include "server/scheduling/status_queue.hpp"
#include "server/store/commit_statuses.hpp"
#include "server/store/reports.hpp"
#include "server/store/runs.hpp"

namespace archgrid {

namespace {

/// Completes the source, and returns the project's repository.
std::string resolve_source(const Scheduler& scheduler, const Matrix& matrix, Source& source) {
  if (matrix.source.starts_with(builtin_prefix)) {
    source = {SourceKind::bundled, matrix.source, bundled_suite(matrix.source).digest,
              shortened(source.matrix_path, 255)};
    return matrix.source;
  }
  if (source.kind == SourceKind::bundled) throw InputError("source: the matrix does not say 'source: builtin:NAME'");
  if (source.kind == SourceKind::snapshot && !scheduler.settings.is_local()) {
    throw InputError("source: a snapshot of a working tree can run only through 'archgrid run'");
  }
  if (source.kind == SourceKind::commit) {
    if (!is_commit_id(source.digest)) throw InputError("source.digest: expected a full commit id");
    if (source.matrix_path.empty() || !stays_inside(source.matrix_path)) {
      throw InputError("source.matrix_path: expected the matrix file's path inside the repository");
    }
  }
  return normalise_repository(source.repository);
}

void cancel_cells(Connection& connection, CellUpdates& updates, std::int64_t run_id, const std::string& reason) {
  for (auto& cell : cells_of_run(connection, run_id)) {
    if (is_under_way(cell.state())) updates.apply(std::move(cell), Cancelled{reason});
  }
}

std::int64_t queue_run(Scheduler& scheduler, const Caller& caller, RunRequest request,
                       std::optional<std::int64_t> rerun_of, const std::string& rule_key) {
  request.provenance.bisection_id.reset();
  const auto matrix = parse_matrix(request.matrix_text, "matrix_text");
  auto plan = make_plan(matrix, request.selection);
  if (scheduler.settings.packs) {
    for (auto& cell : plan.cells) {
      cell.required = false;
      cell.demand.rehearse = RehearseMode::off;
    }
  }

  const RunOrigin origin{.repository = resolve_source(scheduler, matrix, request.source),
                         .local = scheduler.settings.is_local(),
                         .rerun_of = rerun_of,
                         .is_private = scheduler.settings.private_projects,
                         .matrix_path = fs::path(request.source.matrix_path).lexically_normal(),
                         .started_by = caller.identity(),
                         .rule_key = rule_key};
  caller.require_scope(origin.repository);
  if (!origin.local && is_dependabot_branch(request.provenance.ref)) request.provenance.trust = Trust::fork;
  request.matrix_text = matrix.canonical_text;
  if (request.request_id.empty()) request.request_id = random_hex(16);

  std::int64_t run_id = 0;
  CellUpdates::write(scheduler, [&](Connection& connection, CellUpdates& updates) {
    if (const auto earlier = find_run_of_request(connection, request.request_id)) {
      if (find_run(connection, *earlier).value().project.repository != origin.repository)
        throw Refusal(409, "request_id: another project has used it");
      run_id = *earlier;
      return;
    }
    return_to_failing_cpus(scheduler, connection, request, origin, plan);
    const auto run = insert_run(connection, request, plan, origin);
    run_id = run.id;
    updates.note_new_run(run_id);
    for (std::size_t index = 0; index < plan.cells.size(); ++index) {
      if (const auto& reason = plan.cells[index].unsupported) updates.apply(run.cell_ids[index], RuledOut{*reason});
    }
    for (const auto older : superseded_runs(connection, run_id))
      cancel_cells(connection, updates, older, formatted("run {} superseded it", run_id));
    queue_commit_status(scheduler.settings.github, connection, run_id, request.github);
    review_queued_run(scheduler, connection, updates, run_id);
  });
  log_info(formatted("run {}: {} of {}", run_id, counted(std::ssize(plan.cells), "cell"), origin.repository));
  return run_id;
}

}  // namespace

std::int64_t start_run(Scheduler& scheduler, const Caller& caller, RunRequest request, const std::string& rule_key) {
  return queue_run(scheduler, caller, std::move(request), {}, rule_key);
}

std::int64_t rerun(Scheduler& scheduler, const Caller& caller, std::int64_t run_id, const std::string& request_id) {
  auto request = scheduler.database.read([&](Connection& connection) {
    const auto run = found(find_run(connection, run_id), "run", run_id);
    if (is_report(connection, run_id)) throw InputError("this run is the report of a bundle; run the bundle again");
    if (run.provenance.bisection_id) throw InputError("this run is a probe of a bisection; bisect the cell again");
    RunRequest again{request_id, run.source, load_matrix_text(connection, run_id), run.selection, run.provenance};
    if (const auto status = find_commit_status(connection, run_id)) again.github.head_commit = status->head_commit;
    return again;
  });
  return queue_run(scheduler, caller, std::move(request), run_id, {});
}

void cancel_run(Scheduler& scheduler, std::int64_t run_id) {
  CellUpdates::write(scheduler, [&](Connection& connection, CellUpdates& updates) {
    found(find_run(connection, run_id), "run", run_id);
    cancel_cells(connection, updates, run_id, "the run was cancelled");
  });
}

void require_right_to_cancel(Scheduler& scheduler, const Caller& caller, std::int64_t run_id) {
  if (!caller.speaks_for_repositories()) return;
  scheduler.database.read([&](Connection& connection) {
    if (found(find_run(connection, run_id), "run", run_id).source.kind == SourceKind::bundled &&
        !was_started_by(connection, run_id, caller.identity()))
      throw Refusal(403, "a bundled suite is shared between repositories, and another has started this run");
  });
}

}  // namespace archgrid
