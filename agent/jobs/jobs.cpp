#include "agent/jobs/jobs.hpp"

#include "agent/base/refused_work.hpp"
#include "agent/jobs/phase_recorder.hpp"
#include "agent/jobs/workspace.hpp"
#include "core/base/format.hpp"
#include "core/base/log.hpp"

namespace archgrid {
namespace {

/// What the function for each kind of job works with.
struct JobParts {
  JobContext& context;
  SpoolEntry& entry;
  Workspace& workspace;
  PhaseRecorder& phases;
};

void require_carried(const PreparedCell& cell) {
  if (!cell.planned.demand.is_carried) throw RefusedWork("the matrix file does not let this cell's build be carried");
}

void work_on(const WholeJob& /*job*/, const JobParts& parts) {
  auto& workspace = parts.workspace;
  const bool stays = parts.context.launcher.traits().tests_where_it_builds;
  parts.phases.record(Phase::build, [&](const OutputSink& log) {
    if (!workspace.resume()) workspace.prepare_to_build(stays ? FolderKey::project : FolderKey::cell);
    return workspace.build(log, stays ? Destination::same_machine : Destination::other_node);
  });
  parts.phases.record(Phase::test, [&](const OutputSink& log) {
    if (!workspace.resume()) throw std::runtime_error("the cell's build is gone");
    return workspace.test(log, stays ? BuiltOn::this_machine : BuiltOn::another_machine);
  });
}

void work_on(const BuildJob& /*job*/, const JobParts& parts) {
  auto& workspace = parts.workspace;
  parts.phases.record(Phase::build, [&](const OutputSink& log) {
    if (!workspace.resume()) workspace.prepare_to_build(FolderKey::cell);
    require_carried(workspace.cell());
    return workspace.build(log, Destination::other_host, parts.entry.artifact_file());
  });
}

void work_on(const TestJob& job, const JobParts& parts) {
  auto& workspace = parts.workspace;
  parts.phases.record(Phase::test, [&](const OutputSink& log) {
    if (!workspace.resume()) {
      workspace.prepare_to_test(job.artifact);
      require_carried(workspace.cell());
      if (auto loss = workspace.receive(job)) return *loss;
    }
    return workspace.test(log, BuiltOn::another_machine);
  });
}

/// The artifact stays on this machine, with its description beside it, and the server hears only of the build.
void work_on(const PackJob& /*job*/, const JobParts& parts) {
  parts.phases.record(Phase::build, [&](const OutputSink& log) {
    const auto& folder = parts.context.local_run.pack_folder;
    if (folder.empty()) throw RefusedWork("only 'archgrid pack' builds for a bundle");
    const auto file = folder / std::to_string(parts.entry.assignment().cell_id);
    parts.workspace.prepare_to_build(FolderKey::cell);
    auto result = parts.workspace.build(log, Destination::bundle, file);
    if (const auto artifact = std::exchange(result.artifact, {}))
      write_file(fs::path(file) += ".json", encode(*artifact));
    return result;
  });
}

}  // namespace

void do_job(JobContext& context, SpoolEntry& entry, Turns::Seat& seat, const std::stop_token& stop) {
  const auto& assignment = entry.assignment();
  log_info(formatted("cell {} of run {}: {}", assignment.cell_id, assignment.run_id, describe(assignment.values)));
  try {
    Workspace workspace(context, entry, seat, stop);
    PhaseRecorder phases(context.settings, entry, workspace, stop);
    std::visit([&](const auto& job) { work_on(job, {context, entry, workspace, phases}); }, assignment.job);
  } catch (const std::exception& error) {
    // Its lease will lapse, and the server will try it again.
    log_warning(formatted("cell {} is not reported: {}", assignment.cell_id, error.what()));
    entry.discard();
  }
}

}  // namespace archgrid
