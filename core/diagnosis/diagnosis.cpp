#include "core/diagnosis/diagnosis.hpp"

#include <re2/re2.h>

#include "core/base/format.hpp"
#include "core/base/line_splitter.hpp"
#include "core/base/terminal_text.hpp"
#include "core/base/version.hpp"
#include "core/cuda/driver_need.hpp"
#include "core/cuda/knowledge.hpp"
#include "core/model/values.hpp"

namespace archgrid {
namespace {

constexpr int lines_after_cause = 4;

std::string as_excerpt_line(std::string_view line) { return shortened(plain_text(line), 500); }

/// Without a terminal's colours, or the no-break spaces of a log that was copied from a web page.
std::string as_typed(std::string_view line) {
  static const RE2 no_break_space("\u00A0");
  auto text = plain_text(line);
  RE2::GlobalReplace(&text, no_break_space, " ");
  return text;
}

bool has_gap(const InspectedBinary& binary) { return binary.modules.no_code > 0; }

/// The values of the {names} in a fix.
Values fix_values(const DiagnosisFacts& facts, const std::string& subject) {
  Values values{{"1", shortened(plain_text(subject), 100)},
                {"gpu", name_of(facts.gpu)},
                {"driver", facts.driver},
                {"toolkit", std::string(major_minor(facts.toolkit))}};
  if (facts.gpu) values["gpu_number"] = facts.gpu->bare_name();
  if (const auto* release = find_toolkit_release(facts.toolkit)) {
    values["newest_gcc"] = std::to_string(release->newest_gcc);
    // A driver that is new enough means that the toolkit at fault is another.
    if (facts.driver.empty() || compare_versions(facts.driver, release->full_driver) < 0)
      values["full_driver"] = release->full_driver;
  }
  if (const auto target = parse_arch(subject)) values["toolkits_for_target"] = describe_toolkits_for(*target);
  if (const auto binary = std::ranges::find_if(facts.binaries, has_gap);
      binary != facts.binaries.end() && loads_nothing(*binary->verdict)) {
    values["holds"] = join(binary->targets, ", ");
  }
  return values;
}

std::string fill_in_fix(const Rule& rule, const Values& values) {
  static const RE2 up_to_name(R"(([^{]*)\{(\w+)\})");
  for (const auto& fix : rule.fixes) {
    re2::StringPiece rest(fix);
    std::string filled;
    bool is_whole = true;
    for (std::string text, name; RE2::Consume(&rest, up_to_name, &text, &name);) {
      is_whole = is_whole && !value_of(values, name).empty();
      filled += text + value_of(values, name);
    }
    if (is_whole) return filled.append(rest.data(), rest.size());
  }
  return {};
}

}  // namespace

DiagnosisFacts facts_of(const Evidence& evidence) {
  const auto planned_gpu = evidence.arch ? std::optional(evidence.arch->capability()) : std::nullopt;
  return {evidence.cards.empty() ? planned_gpu : evidence.cards[0].capability, evidence.driver, evidence.toolkit,
          evidence.binaries};
}

bool Diagnoser::holds(RuleCondition condition) const {
  if (condition == RuleCondition::code_may_be_missing)
    return facts_.binaries.empty() || std::ranges::any_of(facts_.binaries, has_gap);
  if (condition == RuleCondition::always) return true;
  return DriverNeed::of_ptx_from(facts_.toolkit).rules_out({facts_.driver});
}

void Diagnoser::add_line(std::string_view raw_line) {
  const auto cleaned = contains(raw_line, '\x1B') || contains(raw_line, '\xA0') ? as_typed(raw_line) : std::string();
  const std::string_view line = cleaned.empty() ? raw_line : cleaned;

  // Errors that a passing test prints were provoked on purpose.
  if (line.find("[ RUN      ]") != std::string_view::npos) before_test_ = suspicion_;
  if (before_test_ && line.find("[       OK ]") != std::string_view::npos) {
    suspicion_ = *std::exchange(before_test_, std::nullopt);
    previous_line_.clear();
    return;
  }

  suspicion_.fallback.add_line(line);
  if (auto& finding = suspicion_.finding; finding && finding->lines_wanted > 0) {
    finding->lines.push_back(as_excerpt_line(line));
    --finding->lines_wanted;
  }
  look_for_cause(line);
  previous_line_ = line;
}

void Diagnoser::look_for_cause(std::string_view line) {
  auto& finding = suspicion_.finding;
  if (finding && finding->match.rule->rank == Rank::root) return;
  auto matches = match_rules(line);
  const bool may_be_wrapped = matches.empty() && line.starts_with("  ") && previous_line_.starts_with("  ");
  if (may_be_wrapped) matches = match_rules(formatted("{}\n{}", previous_line_, line));
  std::erase_if(matches, [&](const RuleMatch& match) { return !holds(match.rule->when); });
  if (matches.empty()) {
    suspicion_.has_other_error = suspicion_.has_other_error || reports_error(line);
    return;
  }

  const auto best = std::ranges::max_element(matches, {}, [](const RuleMatch& match) { return match.rule->rank; });
  if (finding && finding->match.rule->rank >= best->rule->rank) return;
  if (is_mere_mention(line) || (may_be_wrapped && is_mere_mention(previous_line_))) return;
  finding = Finding{*best, {}, lines_after_cause};
  if (!previous_line_.empty()) finding->lines.push_back(as_excerpt_line(previous_line_));
  finding->lines.push_back(as_excerpt_line(line));
}

Diagnosis Diagnoser::diagnosis() const {
  const auto& finding = suspicion_.finding;
  if (!finding || (finding->match.rule->rank == Rank::notice && suspicion_.has_other_error))
    return {.excerpt = suspicion_.fallback.excerpt()};
  const auto& rule = *finding->match.rule;
  return {rule.cause, fill_in_fix(rule, fix_values(facts_, finding->match.subject)), finding->lines};
}

Diagnosis diagnose_text(std::string_view text, const DiagnosisFacts& facts) {
  Diagnoser diagnoser(facts);
  LineSplitter lines([&](std::string_view line) { diagnoser.add_line(line); });
  lines.feed(text);
  lines.finish();
  return diagnoser.diagnosis();
}

}  // namespace archgrid
