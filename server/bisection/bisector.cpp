#include "server/bisection/bisector.hpp"

#include "core/base/overloaded.hpp"
#include "core/bisection/search.hpp"
#include "server/scheduling/cell_updates.hpp"
#include "server/store/commits.hpp"
#include "server/store/runs.hpp"
#include "server/views/bisection_view.hpp"
#include "server/views/comparison.hpp"

namespace archgrid {
namespace {

constexpr std::int64_t results_for_flakiness = 50;

bool awaits_step(Connection& connection, const Bisection& bisection) {
  if (bisection.answer) return false;
  const auto probes = probes_of_bisection(connection, bisection.id);
  return probes.empty() || !is_under_way(find_cell(connection, probes.back().cell_id).value().state());
}

bool has_been_flaky(Connection& connection, const Run& run, std::int64_t cell_id) {
  std::map<std::string, CellState> states;
  for (const auto& past : cells_in_lineage(connection, cell_id, base_of(connection, run), results_for_flakiness)) {
    if (!ran_tests(past.state)) continue;
    if (past.passed_on_retry || states.try_emplace(past.digest, past.state).first->second != past.state) return true;
  }
  return false;
}

Search search_of(Connection& connection, const Run& run, const BisectionView& view) {
  const auto& bisection = view.bisection;
  Search search{.good = view.good.id,
                .bad = view.bad.id,
                .is_narrowed = bisection.is_narrowed,
                .was_flaky = has_been_flaky(connection, run, bisection.cell_id)};
  for (const auto& probe : view.probes) {
    if (probe.cell.run_id >= bisection.first_run_id) search.probes.push_back({probe.commit.id, probe.result.value()});
  }
  if (const auto ids = find_bisected_commits(connection, bisection.id)) {
    std::vector<Commit> commits;
    for (const auto& id : *ids) commits.push_back(find_commit(connection, run.project.id, id));
    search.range.emplace(std::move(commits));
  }
  return search;
}

/// It has the trust of the failing run, and neither its branch nor its pull request, so it speaks for nothing.
std::int64_t queue_probe(Connection& connection, const Run& run, const Cell& cell, std::int64_t bisection_id,
                         const std::string& commit) {
  RunRequest request{random_hex(16), run.source, load_matrix_text(connection, run.id), run.selection,
                     Provenance{.trust = run.provenance.trust, .bisection_id = bisection_id}};
  request.source.digest = commit;
  request.selection.only.clear();
  request.selection.subset.clear();
  PlannedCell planned{.values = cell.values, .demand = cell.demand, .expectations = cell.expectations};
  planned.demand.cpu = cell.outcome.evidence.cpu();
  const auto& project = run.project;
  const Plan plan{project.name, run.keys, std::vector{planned}};
  return insert_run(connection, request, plan, {.repository = project.repository, .matrix_path = project.matrix_path})
      .id;
}

void advance(Connection& connection, CellUpdates& updates, const Bisection& bisection) {
  const auto cell = find_cell(connection, bisection.cell_id).value();
  const auto run = find_run(connection, cell.run_id).value();
  const auto view = bisection_view(connection, bisection);
  const bool is_cancelled = !view.probes.empty() && view.probes.back().cell.state() == CellState::cancelled;
  const auto step =
      is_cancelled ? BisectionAnswer{.reason = "its probe was cancelled"} : next_step(search_of(connection, run, view));
  std::visit(Overloaded{[&](const ProbeCommit& probe) {
                          updates.note_new_run(queue_probe(connection, run, cell, bisection.id, probe.commit));
                        },
                        [&](const Widen&) { widen_bisection(connection, bisection.id); },
                        [&](const BisectionAnswer& answer) { end_bisection(connection, bisection.id, answer); }},
             step);
}

}  // namespace

void advance_bisections(Scheduler& scheduler) {
  const auto due = scheduler.database.read([](Connection& connection) {
    auto bisections = untold_bisections(connection);
    std::erase_if(bisections, [&](const Bisection& bisection) { return !awaits_step(connection, bisection); });
    return bisections;
  });
  for (const auto& bisection : due) {
    CellUpdates::write(scheduler,
                       [&](Connection& connection, CellUpdates& updates) { advance(connection, updates, bisection); });
    scheduler.changes.announce(Topic::progress);
  }
}

}  // namespace archgrid
