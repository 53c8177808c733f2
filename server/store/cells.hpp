#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/matrix/plan.hpp"
#include "core/model/run.hpp"
#include "core/placement/placement.hpp"

namespace archgrid {

class Connection;

/// All are queued. Returns their ids.
std::vector<std::int64_t> insert_cells(Connection& connection, std::int64_t project_id, std::int64_t run_id,
                                       const std::vector<PlannedCell>& cells);

std::optional<Cell> find_cell(Connection& connection, std::int64_t id);
std::vector<Cell> cells_of_run(Connection& connection, std::int64_t run_id);

/// For CellUpdates. Saves all that can change. A cell that has ended gets its time, and its place in the grids.
void update_cell(Connection& connection, const Cell& cell);

void save_measure_checks(Connection& connection, std::int64_t cell_id, const MeasureChecks& checks);

/// Runs that wait behind each other: those of one project, ref, pull request and selection.
struct Lane {
  std::int64_t project_id = 0;
  std::string name;

  auto operator<=>(const Lane&) const = default;
};

struct RunUnderWay {
  std::int64_t id = 0;
  Lane lane;
  std::int64_t running_cells = 0;
  std::optional<std::string> probed_host;  // for a bisection's probe, where the failure was seen
};

/// Oldest first.
std::vector<RunUnderWay> runs_under_way(Connection& connection, bool local);

/// The queued cells of one run that ask the same of a host.
struct QueuedGroup {
  std::int64_t run_id = 0;
  std::int64_t first_cell_id = 0;
  PlacementRequest request;
};

/// Oldest first.
std::vector<QueuedGroup> queued_groups(Connection& connection, bool local);
std::vector<QueuedGroup> queued_groups_of_run(Connection& connection, std::int64_t run_id);
std::vector<Cell> cells_of_group(Connection& connection, const QueuedGroup& group);
std::int64_t count_cells_of_group(Connection& connection, const QueuedGroup& group,
                                  std::optional<std::int64_t> most = std::nullopt);

/// The order in which a host looks at a run's cells: those that failed last time, those that it built last, and all.
enum class Turn : std::uint8_t { failed_before, warm, any };

/// The lowest id above `after_id`, among the group's cells of that turn.
std::optional<std::int64_t> next_cell_of_group(Connection& connection, const QueuedGroup& group, Turn turn,
                                               const std::string& host, std::int64_t after_id);

/// For CellUpdates. Whether any cell said something else before.
bool set_waiting_reason(Connection& connection, const QueuedGroup& group, const std::string& reason);

}  // namespace archgrid
