#include "core/diagnosis/diagnosis.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "core/base/format.hpp"
#include "core/base/line_splitter.hpp"
#include "core/base/terminal_text.hpp"

namespace archgrid {
namespace {

constexpr int lines_after_cause = 4;
constexpr int max_sentence_lines = 3;

/// CMake, GROMACS and consoles wrap a message, so a line up to this length is also tried together with the next.
constexpr std::size_t max_wrapped_line_bytes = 200;

/// Without a terminal's colours, or the no-break spaces of a log that was copied from a web page.
std::string as_typed(std::string_view line) {
  static const RE2 no_break_space("\u00A0");
  auto text = plain_text(line);
  RE2::GlobalReplace(&text, no_break_space, " ");
  return text;
}

}  // namespace

void Diagnoser::add_line(std::string_view raw_line) {
  const auto cleaned = contains(raw_line, '\x1B') || contains(raw_line, '\xA0') ? as_typed(raw_line) : std::string();
  const std::string_view line = cleaned.empty() ? raw_line : cleaned;
  const auto marks = marker_.mark(line);

  situation_.learn(line, marks);
  follow_passes(marks);
  excerpt_.add_line(line, marks);
  for (auto& finding : findings_) {
    if (finding.lines_wanted == 0) continue;
    finding.lines.push_back(as_excerpt_line(line));
    --finding.lines_wanted;
  }
  // A test's last words share the line of its pass if they lack a newline.
  if (marks.has(LineMark::quotation) || marks.has(LineMark::test_pass))
    may_continue_previous_ = false;
  else
    look_for_cause(line, marks);
  previous_line_ = line;
}

void Diagnoser::follow_passes(const LineMarks& marks) {
  const auto now = [&] {
    return Checkpoint{true, findings_.size(), has_error_, has_unrelated_error_, excerpt_.error()};
  };
  if (marks.has(LineMark::test_start)) before_test_ = now();
  if (marks.has(LineMark::suite_start)) before_suite_ = now();
  if (marks.has(LineMark::failure)) before_test_.is_open = before_suite_.is_open = false;
  if (marks.has(LineMark::test_pass)) go_back_to(before_test_);
  if (marks.has(LineMark::suite_pass)) go_back_to(before_suite_);
  has_passed_ = has_passed_ || marks.has(LineMark::suite_pass) || marks.has(LineMark::command_pass);
  // This may be another command than the one that failed, so only warnings are forgiven.
  if (marks.has(LineMark::command_pass) && !has_error_) findings_.clear();
}

void Diagnoser::go_back_to(Checkpoint& checkpoint) {
  if (!std::exchange(checkpoint.is_open, false)) return;
  while (findings_.size() > checkpoint.findings) findings_.pop_back();
  has_error_ = checkpoint.has_error;
  has_unrelated_error_ = checkpoint.has_unrelated_error;
  excerpt_.go_back_to(checkpoint.error);
}

void Diagnoser::look_for_cause(std::string_view line, const LineMarks& marks) {
  const auto text = without_prefix(line);
  auto matches = match_rules(text);
  const bool tries_both = are_all_vague(matches) && may_continue_previous_;
  if (tries_both) matches = match_rules(formatted("{}\n{}", without_prefix(previous_line_), text));
  may_continue_previous_ = are_all_vague(matches) && text.size() <= max_wrapped_line_bytes;

  has_error_ = has_error_ || marks.is_error();
  if (marks.is_error() && matches.empty() && !has_unrelated_error_) {
    // A bare AssertionError says what it is about in the line before.
    has_unrelated_error_ = !marks.has(LineMark::gpu_error) && !LineMarks(previous_line_).has(LineMark::gpu_error);
  }
  for (const auto& match : matches) {
    if (match.rule->rank == Rank::vague) continue;
    const auto rank = std::min(match.rule->rank, marks.has(LineMark::warning) ? Rank::warning : Rank::root);
    has_error_ = has_error_ || rank >= Rank::error;
    const auto is_same = [&](const Finding& finding) {
      return finding.match.rule == match.rule && finding.rank == rank;
    };
    if (std::ranges::any_of(findings_, is_same)) continue;
    const auto shown = as_excerpt_line(line, tries_both ? 0 : line.size() - text.size() + match.offset);
    Strings lines;
    if (!previous_line_.empty()) lines.push_back(as_excerpt_line(previous_line_));
    lines.push_back(shown);
    findings_.push_back({match, rank, shown, lines, lines_after_cause});
  }
}

template <typename Predicate>
const Diagnoser::Finding* Diagnoser::first_of_highest_rank(const Predicate& is_wanted) const {
  const Finding* best = nullptr;
  for (const auto& finding : findings_) {
    const auto& rule = *finding.match.rule;
    if ((best == nullptr || finding.rank > best->rank) && is_wanted(rule) && situation_.holds(rule)) best = &finding;
  }
  return best;
}

Diagnosis Diagnoser::from_vague_rules() const {
  auto lines = excerpt_.excerpt();
  // A test that compares values may well name a library or the card.
  if ((has_passed_ && !has_error_) || shows_wrong_result(join(lines, "\n"))) return {.excerpt = lines};
  const auto is_aside = [&](const std::string& line) {
    const LineMarks marks(line);
    return marks.has(LineMark::quotation) || marks.has(LineMark::status) || marks.has(LineMark::frame) ||
           (marks.has(LineMark::warning) && has_error_);
  };
  auto message = excerpt_.message();
  std::erase_if(message, is_aside);
  const auto explained_by = [&](const Rule& rule, const std::string& line) {
    if (!contains(lines, as_excerpt_line(line))) lines.push_back(as_excerpt_line(line));
    // What a loose pattern captures is no name.
    return Diagnosis{rule.cause, situation_.fix_of({&rule, 0, ""}), lines};
  };
  for (auto line = message.begin(); line != message.end(); ++line) {
    // A sentence may go on in the next lines.
    std::string text;
    for (auto part = line; part != message.end() && part - line < max_sentence_lines; ++part)
      text += formatted("{} ", trim(without_prefix(*part)));
    for (const auto& match : match_rules(trim(text))) {
      if (match.rule->rank == Rank::vague) return explained_by(*match.rule, *line);
    }
  }
  for (const auto& line : message) {
    if (const Rule* rule = rule_for_topic_of(without_prefix(line))) return explained_by(*rule, line);
  }
  return {.excerpt = lines};
}

Diagnosis Diagnoser::diagnosis() const {
  const auto* first = first_of_highest_rank([](const Rule&) { return true; });
  if (first == nullptr || (first->rank == Rank::warning && has_unrelated_error_)) return from_vague_rules();
  const auto* explanation =
      first_of_highest_rank([&](const Rule& rule) { return contains(first->match.rule->gives_way_to, rule.cause); });
  const auto& finding = explanation != nullptr ? *explanation : *first;

  // The error that ended the run is shown too, if a line elsewhere explains it.
  auto lines = finding.lines;
  const auto error = first->rank >= Rank::error ? first->line : as_excerpt_line(excerpt_.error().line);
  if (!error.empty() && !contains(lines, error)) lines.push_back(error);
  return {finding.match.rule->cause, situation_.fix_of(finding.match), lines};
}

Diagnosis diagnose_text(std::string_view text, const DiagnosisFacts& facts) {
  Diagnoser diagnoser(facts);
  LineSplitter lines([&](std::string_view line) { diagnoser.add_line(line); });
  lines.feed(text);
  lines.finish();
  return diagnoser.diagnosis();
}

}  // namespace archgrid
