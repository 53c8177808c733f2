#include "core/starter/text_search.hpp"

#include <re2/re2.h>

#include <map>
#include <set>

namespace archgrid {
namespace {

const RE2& compiled_once(const std::string& pattern) {
  thread_local std::map<std::string, RE2> compiled;
  return compiled.try_emplace(pattern, pattern, RE2::Latin1).first->second;
}

re2::StringPiece as_piece(std::string_view text) { return {text.data(), text.size()}; }

}  // namespace

bool text_has(std::string_view text, const std::string& pattern) {
  return RE2::PartialMatch(as_piece(text), compiled_once(pattern));
}

std::string first_capture(std::string_view text, const std::string& pattern) {
  std::string capture;
  RE2::PartialMatch(as_piece(text), compiled_once(pattern), &capture);
  return capture;
}

Strings distinct_captures(std::string_view text, const std::string& pattern) {
  Strings captures;
  std::set<std::string> seen;
  for (const auto& row : capture_rows(text, pattern)) {
    if (seen.insert(row.at(0)).second) captures.push_back(row[0]);
  }
  return captures;
}

std::vector<Strings> capture_rows(std::string_view text, const std::string& pattern) {
  const auto& expression = compiled_once(pattern);
  const int group_count = expression.NumberOfCapturingGroups() + 1;
  std::vector<re2::StringPiece> groups(group_count);
  std::vector<Strings> rows;
  std::size_t start = 0;
  while (start < text.size() &&
         expression.Match(as_piece(text), start, text.size(), RE2::UNANCHORED, groups.data(), group_count)) {
    rows.emplace_back(groups.begin() + 1, groups.end());
    start = groups[0].data() - text.data() + std::max<std::size_t>(groups[0].size(), 1);
  }
  return rows;
}

std::string with_replaced(std::string text, const std::string& pattern, const std::string& replacement) {
  RE2::GlobalReplace(&text, compiled_once(pattern), replacement);
  return text;
}

void append_distinct(Strings& list, std::string_view item) {
  if (!contains(list, item)) list.emplace_back(item);
}

void append_all(Strings& list, const Strings& items) { list.insert(list.end(), items.begin(), items.end()); }

}  // namespace archgrid
