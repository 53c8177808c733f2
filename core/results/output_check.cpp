#include "core/results/output_check.hpp"

#include <re2/re2.h>

#include <list>

#include "core/base/format.hpp"
#include "core/base/terminal_text.hpp"

namespace archgrid {

struct OutputCheck::Patterns {
  std::list<RE2> unmatched;
  std::list<RE2> failing;
};

OutputCheck::OutputCheck(const Strings& pass_if, const Strings& fail_if) : patterns_(std::make_unique<Patterns>()) {
  for (const auto& pattern : pass_if) patterns_->unmatched.emplace_back(pattern);
  for (const auto& pattern : fail_if) patterns_->failing.emplace_back(pattern);
}

OutputCheck::~OutputCheck() = default;

void OutputCheck::add_line(std::string_view line) {
  if (failure_.empty()) failure_ = find_failure(line);
  if (patterns_->unmatched.empty()) return;
  const auto text = plain_text(line);
  patterns_->unmatched.remove_if([&](const RE2& pattern) { return RE2::PartialMatch(text, pattern); });
}

std::string OutputCheck::fault() const {
  if (!failure_.empty() || patterns_->unmatched.empty()) return failure_;
  return formatted("printed nothing that matches pass_if '{}'", patterns_->unmatched.front().pattern());
}

std::string OutputCheck::find_failure(std::string_view text) const {
  if (patterns_->failing.empty()) return {};
  for (const auto& line : split(plain_text(text), "\n")) {
    for (const auto& pattern : patterns_->failing) {
      if (RE2::PartialMatch(line, pattern))
        return formatted("printed '{}', which matches fail_if '{}'", shortened(trim(line), 300), pattern.pattern());
    }
  }
  return {};
}

}  // namespace archgrid
