#include "core/display/overall_look.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "core/base/format.hpp"
#include "core/verdict/verdict.hpp"

namespace archgrid {

namespace {

std::string words_for_all(const std::vector<Cell>& cells) {
  if (cells.size() == 1) return look_of(cells[0]).word;
  std::map<std::string, int> counts;
  for (const auto& cell : cells) {
    ++counts[is_under_way(cell.state()) ? "missed" : look_of(cell).style];
    if (is_mostly_skipped_pass(cell)) ++counts["skipped"];
  }
  Strings parts;
  for (const auto& [style, word] : {std::pair{"failed", "failed"},
                                    {"differs", "with numbers that differ"},
                                    {"passed", "passed"},
                                    {"skipped", "of them mostly skipped"},
                                    {"known", "known to fail"},
                                    {"warned", "failed in rehearsal"},
                                    {"rehearsed", "rehearsed"},
                                    {"built", "built only"},
                                    {"missed", "not tested"}}) {
    if (counts[style] > 0) parts.push_back(formatted("{} {}", counts[style], word));
  }
  return parts.empty() ? no_result_look().word : join(parts, ", ");
}

/// That of the verdict which a run of these cells has.
const char* style_of_all(const std::vector<Cell>& cells) {
  const auto verdict = verdict_of(cells);
  const auto has = [&](const auto& is_such) { return std::ranges::any_of(cells, is_such); };
  if (verdict == Verdict::failed) return "failed";
  if (!has([](const Cell& cell) { return cell.state() != CellState::unsupported; })) return "untested";
  if (verdict == Verdict::incomplete || has([](const Cell& cell) { return is_under_way(cell.state()); }))
    return "missed";
  if (has(&Cell::expected)) return "known";
  if (has(has_failed_rehearsal)) return "warned";
  if (verdict == Verdict::passed) return "passed";
  return has([](const Cell& cell) { return std::string_view(look_of(cell).style) == "rehearsed"; }) ? "rehearsed"
                                                                                                    : "built";
}

}  // namespace

CellLook look_of_all(const std::vector<Cell>& cells, bool is_stale) {
  static const std::array<CellLook, 8> looks{
      CellLook{"failed", "✗", "failing"},       CellLook{"missed", "!", "incomplete"},
      CellLook{"known", "△", "known failures"}, CellLook{"warned", "△", "fails in a rehearsal"},
      CellLook{"passed", "✓", "passing"},       CellLook{"rehearsed", "◐", "rehearsed only"},
      CellLook{"built", "○", "built only"},     CellLook{"untested", "·", "no results"}};
  const std::string_view style = is_stale && verdict_of(cells) != Verdict::failed ? "missed" : style_of_all(cells);
  auto look = *std::ranges::find(looks, style, &CellLook::style);
  look.detail = words_for_all(cells);
  if (std::ranges::any_of(cells, misses_requirement)) look.detail += "; a required cell did not run";
  if (is_stale) look.detail += "; the latest run did not start";
  return look;
}

}  // namespace archgrid
