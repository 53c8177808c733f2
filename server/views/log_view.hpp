#pragma once

#include <cstdint>
#include <string>

#include "core/base/json_fwd.hpp"
#include "core/model/run.hpp"

namespace archgrid {

class Connection;

inline constexpr std::int64_t lines_before_error = 5;

struct LogQuery {
  std::int64_t line = 0;  // zero for the first error of a failed attempt, and otherwise the end
  std::string search;     // only the lines that hold this, in any case
  std::int64_t limit = 0;
};

struct LogLine {
  std::int64_t number = 0;
  std::string text;
};

/// Some of an attempt's lines.
struct LogView {
  Attempt attempt;
  std::int64_t line_count = 0;
  std::optional<std::int64_t> first_error_line;
  std::int64_t first_line = 1;  // where the search for `lines` began
  std::optional<std::int64_t> next_line;
  std::vector<LogLine> lines;
};

ARCHGRID_DECLARE_OUTPUT_JSON(LogView);

LogView log_view(Connection& connection, std::int64_t attempt_id, const LogQuery& query);

}  // namespace archgrid
