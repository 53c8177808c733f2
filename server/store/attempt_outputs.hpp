#pragma once

#include <set>
#include "core/model/outputs.hpp"

namespace archgrid {

class Connection;

struct StoredOutputs {
  Outputs outputs;
  std::string lease;    // names their file
  std::string removal;  // why the server no longer has it
};

void insert_outputs(Connection& connection, std::int64_t attempt_id, const Outputs& outputs);
std::optional<StoredOutputs> find_outputs(Connection& connection, std::int64_t attempt_id);

/// Gives up those that ended before the time, and then the oldest until the rest fit.
void give_up_outputs(Connection& connection, std::int64_t before_ms, std::int64_t limit_bytes);

/// Those of the outputs that are kept, and of the attempts that may be sending some.
std::set<std::string> leases_with_outputs(Connection& connection);

}  // namespace archgrid
