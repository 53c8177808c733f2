#include "core/diagnosis/excerpt.hpp"

#include <re2/re2.h>

#include "core/base/terminal_text.hpp"

namespace archgrid {
namespace {

constexpr std::size_t lines_before_error = 1;
constexpr int lines_after_error = 6;
constexpr std::size_t last_lines = 8;

}  // namespace

bool reports_error(std::string_view line) {
  static const RE2 error(
      R"((?:^|[\s:m])(?:[Ee]rror|ERROR|fatal)(?: #[\w-]+)? *:|^CMake Error|: Failure$|)"
      R"(undefined reference to|: command not found|^[\w.]+(?:Error|Exception): |^E   |Segmentation fault|^make.*\*\*\*)",
      RE2::Latin1);
  return RE2::PartialMatch({line.data(), line.size()}, error);
}

void ExcerptFinder::add_line(std::string_view line) {
  if (lines_since_error_ == lines_after_error) return;
  lines_.emplace_back(line);
  if (lines_since_error_ >= 0 || reports_error(line)) ++lines_since_error_;
  if (lines_since_error_ > 0) return;
  while (lines_.size() > (lines_since_error_ == 0 ? lines_before_error + 1 : last_lines)) lines_.pop_front();
}

Strings ExcerptFinder::excerpt() const {
  Strings lines;
  for (const auto& line : lines_) lines.push_back(shortened(plain_text(line), 300));
  return lines;
}

}  // namespace archgrid
