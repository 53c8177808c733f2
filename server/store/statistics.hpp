#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace archgrid {

class Connection;

using Counts = std::map<std::string, std::int64_t>;

struct Statistics {
  Counts cells_under_way;  // by state
  Counts runs;             // by verdict
  std::int64_t longest_wait_ms = 0;
  std::int64_t database_bytes = 0;
};

Statistics load_statistics(Connection& connection);

}  // namespace archgrid
