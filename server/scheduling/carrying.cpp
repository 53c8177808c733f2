#include "server/scheduling/carrying.hpp"

#include "server/scheduling/cell_ending.hpp"
#include "server/store/carried_builds.hpp"
#include "server/store/cells.hpp"
#include "server/store/runs.hpp"

namespace archgrid {

void share_build(Connection& connection, const LeasedAttempt& attempt, const AttemptReport& report) {
  const auto& artifact = report.artifact;
  if (artifact) save_artifact(connection, attempt.id, *artifact);
  auto cell_ids = waiting_siblings(connection, attempt.cell_id);
  cell_ids.push_back(attempt.cell_id);
  for (const auto id : cell_ids) {
    auto cell = find_cell(connection, id).value();
    set_build_attempt(connection, id, attempt.id);
    if (!artifact) {
      cell.host = attempt.host;
      end_cell(connection, cell, report.outcome);
      continue;
    }
    cell.demand.build = {artifact->record.evidence.toolkit, fs::path(artifact->folder).parent_path()};
    save_demand(connection, cell);
    static_cast<Outcome&>(cell) = {.state = CellState::queued, .evidence = report.outcome.evidence};
    cell.host.clear();
    update_cell(connection, cell);
    touch_run(connection, cell.run_id);
  }
}

void pass_over_host(Connection& connection, Cell& cell, const std::string& host, const Outcome& lack) {
  // The placement puts the host's name in front again.
  const auto words = lack.reason.substr(lack.reason.starts_with(host + " ") ? host.size() + 1 : 0);
  cell.demand.build.value().lacks[host] = shortened(words, 1000);
  save_demand(connection, cell);
  requeue_cell(connection, cell, lack);
}

void forget_build(Connection& connection, Cell& cell) {
  cell.demand.build.reset();
  save_demand(connection, cell);
}

void expire_artifacts(Context& context) {
  const bool was_full = context.artifacts.is_full();
  // Within a write, so that no artifact becomes wanted meanwhile.
  context.database.write([&](Connection& connection) {
    context.artifacts.expire(wanted_artifacts(connection), context.settings.artifact_age);
  });
  if (was_full) context.changes.announce(Topic::work);
}

}  // namespace archgrid
