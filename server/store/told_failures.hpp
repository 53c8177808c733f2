#pragma once

#include "core/model/values.hpp"

namespace archgrid {

class Connection;

/// A run of a branch or tag that has not been looked at for what it breaks or mends.
struct UnreviewedRun {
  std::int64_t id = 0;
  std::string rule_key;
  bool is_routine = false;
  bool has_ended = false;
  std::int64_t created_at_ms = 0;
};

/// Oldest first. Of those that are under way, only the routine ones.
std::vector<UnreviewedRun> unreviewed_runs(Connection& connection);
void note_reviewed(Connection& connection, std::int64_t run_id);

/// Whether a reviewed run that stands later on the branch has a result of the cell's combination.
bool is_outdated(Connection& connection, std::int64_t cell_id);
/// Whether no reviewed run of its branch stands later.
bool is_newest_of_branch(Connection& connection, std::int64_t run_id);

struct ToldFailure {
  std::int64_t cell_id = 0;
  std::int64_t notice_id = 0;
};

/// By combination.
std::map<Values, ToldFailure> told_failures(Connection& connection, std::int64_t project_id, const std::string& ref);
/// Replaces any other of its combination and branch.
void save_told_failure(Connection& connection, const ToldFailure& failure);
void forget_told_failure(Connection& connection, std::int64_t cell_id);
bool has_told_failures(Connection& connection, std::int64_t notice_id);

}  // namespace archgrid
