#pragma once

#include "core/bisection/commit_range.hpp"

namespace archgrid {

class Connection;

/// Throws InputError for an id that is none. A commit that is known stays as it is.
void insert_commits(Connection& connection, std::int64_t project_id, const std::vector<Commit>& commits);

/// One that no agent has listed has only its id.
Commit find_commit(Connection& connection, std::int64_t project_id, const std::string& id);
bool has_commit(Connection& connection, std::int64_t project_id, const std::string& id);

/// The listed commits of the project's latest runs.
Strings latest_listed_commits(Connection& connection, std::int64_t project_id);

ParentsOf load_parents(Connection& connection, std::int64_t project_id);

}  // namespace archgrid
