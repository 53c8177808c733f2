#pragma once

#include <set>

#include "core/model/artifact.hpp"

namespace archgrid {

class Connection;

// Siblings are the cells of one run that one carried build serves.

/// Those that wait for a build, and that no host holds.
std::vector<std::int64_t> waiting_siblings(Connection& connection, std::int64_t cell_id);

bool is_sibling_building(Connection& connection, std::int64_t cell_id);

void save_artifact(Connection& connection, std::int64_t attempt_id, const Artifact& artifact);
void set_build_attempt(Connection& connection, std::int64_t cell_id, std::int64_t attempt_id);
std::optional<std::int64_t> find_build_attempt(Connection& connection, std::int64_t cell_id);
std::optional<Artifact> find_artifact(Connection& connection, std::int64_t cell_id);

/// The digests of the artifacts that cells wait with, and the leases of the builds that may be sending one.
std::set<std::string> wanted_artifacts(Connection& connection);

}  // namespace archgrid
