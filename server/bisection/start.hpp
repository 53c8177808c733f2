#pragma once

#include "core/model/run.hpp"
#include "server/store/bisections.hpp"

namespace archgrid {

class Connection;

/// Empty if the cell is of a kind that can be bisected.
std::string why_not_bisectable(const Run& run, const Cell& cell);

/// The first result of the cell's combination that has its failure, and the one before that. Throws InputError if
/// there is none to start from.
Bisection plan_bisection(Connection& connection, std::int64_t cell_id);

/// Returns the id. One of the same failure that is under way, or has found its commit, is not started again; nor is
/// one of the same request. Throws InputError.
std::int64_t start_bisection(Connection& connection, std::int64_t cell_id, const std::string& request_id);

}  // namespace archgrid
