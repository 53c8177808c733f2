#include "cli/output/log_text.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <cstddef>
#include <utility>

#include "core/base/strings.hpp"
#include "core/base/terminal_text.hpp"

namespace archgrid {

std::string PlainLines::feed(std::string_view bytes) {
  constexpr std::size_t max_line_bytes = 1 << 20;
  std::size_t whole_bytes = 0;
  for (const char byte : bytes) {
    if (byte != '\r' && byte != '\n') {
      pending_ += byte;
      follows_return_ = false;
      continue;
    }
    const bool is_empty = pending_.size() == whole_bytes;
    if (!is_empty || (byte == '\n' && !follows_return_)) pending_ += '\n';
    follows_return_ = byte == '\r' && (follows_return_ || !is_empty);
    whole_bytes = pending_.size();
  }
  const auto lines = plain_text(std::string_view(pending_).substr(0, whole_bytes));
  pending_.erase(0, whole_bytes);
  return pending_.size() > max_line_bytes ? lines + finish() : lines;
}

std::string PlainLines::finish() {
  follows_return_ = false;
  return pending_.empty() ? "" : plain_text(std::exchange(pending_, {})) + "\n";
}

std::string with_prefix(std::string_view prefix, std::string_view lines) {
  std::string text;
  while (!lines.empty()) {
    const auto line = lines.substr(0, std::min(lines.find('\n'), lines.size() - 1) + 1);
    text.append(prefix).append(line);
    lines.remove_prefix(line.size());
  }
  return text;
}

std::string last_activity(std::string_view log_end) {
  // Those of ninja and of CMake's makefiles.
  static const RE2 progress_mark(R"(^(\[ *\d+(?:/\d+|%)\]))");
  std::string mark;
  std::string activity;
  for (const auto& raw_line : split(log_end, "\r\n")) {
    std::string line(trim(plain_text(raw_line)));
    if (line.empty()) continue;
    std::ranges::replace(line, '\t', ' ');
    if (line.starts_with("[archgrid] ")) mark.clear();
    const bool has_mark = RE2::PartialMatch(line, progress_mark, &mark);
    activity = has_mark || mark.empty() ? line : join({mark, line}, " ");
  }
  return activity;
}

}  // namespace archgrid
