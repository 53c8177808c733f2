#pragma once

#include <cstdint>

namespace archgrid {

class Connection;

// Neither touches a tag's run, nor the latest result of a combination: on any branch, or among all its runs.
// Each does a bounded piece of work, and returns false once none is left.

/// Puts a note in the place of logs that ended before the time.
bool remove_some_old_logs(Connection& connection, std::int64_t before_ms);
bool remove_some_old_runs(Connection& connection, std::int64_t before_ms);

}  // namespace archgrid
