#include "cli/cell_log.hpp"

#include <algorithm>

#include "core/base/format.hpp"
#include "core/base/json.hpp"
#include "core/base/terminal_text.hpp"
#include "core/model/messages.hpp"

namespace archgrid {
namespace {

std::string read_log_part(const ApiReader& api, const Attempt& attempt, std::int64_t offset, std::int64_t limit) {
  return api(formatted("attempts/{}/log?offset={}&limit={}", attempt.id, offset, limit));
}

std::string heading_of(const Attempt& attempt) {
  return plain_text(formatted("[archgrid] {} of cell {} on {}\n", attempt.phase == Phase::build ? "build" : "tests",
                              attempt.cell_id, attempt.host));
}

}  // namespace

CellAttempts read_attempts(const ApiReader& api, std::int64_t cell_id) {
  const auto cell = parse_json(api(formatted("cells/{}", cell_id)));
  return {required_field<CellState>(cell, "state"), required_field<std::vector<Attempt>>(cell, "attempts")};
}

std::string read_last_activity(const ApiReader& api, std::int64_t cell_id) {
  constexpr std::int64_t tail_bytes = 16 << 10;
  const auto attempts = read_attempts(api, cell_id).attempts;
  if (attempts.empty()) return {};
  const auto& attempt = attempts.back();
  return last_activity(
      read_log_part(api, attempt, std::max<std::int64_t>(0, attempt.log_bytes - tail_bytes), tail_bytes));
}

void LogReader::read_on(const ApiReader& api, const Attempt& attempt, const LineSink& sink) {
  const auto pass_on = [&](const std::string& lines) {
    if (!lines.empty()) sink(lines);
  };
  if (!by_attempt_.contains(attempt.id)) sink(heading_of(attempt));
  auto& position = by_attempt_[attempt.id];
  while (position.offset < attempt.log_bytes) {
    const auto bytes = read_log_part(api, attempt, position.offset, max_log_chunk_bytes);
    if (bytes.empty()) break;  // it has just been removed for its age
    position.offset += std::ssize(bytes);
    pass_on(position.lines.feed(bytes));
  }
  if (attempt.finished_at_ms) pass_on(position.lines.finish());
}

void LogReader::finish(const LineSink& sink) {
  for (auto& [id, position] : by_attempt_) {
    if (const auto line = position.lines.finish(); !line.empty()) sink(line);
  }
}

}  // namespace archgrid
