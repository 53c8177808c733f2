#include "server/views/log_view.hpp"

#include <re2/re2.h>

#include "core/base/json.hpp"
#include "core/base/terminal_text.hpp"
#include "server/refusal.hpp"
#include "server/store/attempts.hpp"
#include "server/store/logs.hpp"

namespace archgrid {

namespace {

std::int64_t first_line_for(const LogQuery& query, const Attempt& attempt, const LogOutline& outline) {
  if (query.line > 0 || !query.search.empty()) return query.line;
  const bool has_failed = attempt.outcome && is_failure(attempt.outcome->state);
  return has_failed && outline.first_error_line ? *outline.first_error_line - lines_before_error
                                                : outline.line_count - query.limit + 1;
}

/// As a terminal would leave it: a progress bar's last state only.
std::string as_shown(std::string_view line) {
  if (line.ends_with('\r')) line.remove_suffix(1);
  return plain_text(line.substr(line.rfind('\r') + 1));
}

}  // namespace

Json log_view(Connection& connection, std::int64_t attempt_id, const LogQuery& query) {
  const auto attempt = found(find_attempt_by_id(connection, attempt_id), "attempt", attempt_id);
  if (query.search.size() > 200) throw InputError("search: the limit is 200 bytes");
  RE2::Options options(RE2::Latin1);
  options.set_literal(true);
  options.set_case_sensitive(false);
  const RE2 wanted(query.search, options);

  const auto outline = outline_log(connection, attempt_id);
  const auto first_line = std::max<std::int64_t>(1, first_line_for(query, attempt, outline));
  auto lines = Json::array();
  std::optional<std::int64_t> next_line;
  visit_log_lines(connection, attempt_id, first_line, [&](std::int64_t number, std::string_view text) {
    if (!RE2::PartialMatch({text.data(), text.size()}, wanted)) return true;
    if (std::ssize(lines) == query.limit) next_line = number;
    if (!next_line) lines.push_back({{"number", number}, {"text", as_shown(text)}});
    return !next_line;
  });
  return {
      {"attempt", attempt},       {"line_count", outline.line_count}, {"first_error_line", outline.first_error_line},
      {"first_line", first_line}, {"next_line", next_line},           {"lines", std::move(lines)}};
}

}  // namespace archgrid
