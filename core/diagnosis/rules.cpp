#include "core/diagnosis/rules.hpp"

#include <algorithm>
#include <cstdint>
#include <map>

#include "core/base/strings.hpp"
#include "core/diagnosis/patterns.hpp"

namespace archgrid {
namespace {

struct CompiledRule : Rule {
  Pattern match;
  Pattern with;
  Pattern unless;
  Pattern names;
  Strings codes;
};

void add_fixes(const Node* node, std::vector<Fix>& fixes) {
  if (node == nullptr) return;
  for (const Node& fix : node->one_or_many()) {
    if (fix.kind == Node::Kind::scalar) {
      fixes.push_back({std::nullopt, fix.text()});
    } else {
      for (const auto& entry : fix.entries()) fixes.push_back({from_name<Reader>(entry.key), entry.text()});
    }
  }
}

Strings texts_of(const Node* node) {
  Strings texts;
  if (node == nullptr) return texts;
  for (const Node& item : node->one_or_many()) texts.push_back(item.text());
  return texts;
}

CompiledRule compile_rule(Cause cause, const std::vector<Fix>& fixes_of_cause, const Node& node) {
  node.entries({"match", "with", "codes", "names", "unless", "rank", "when", "release", "gives_way_to", "fix"});
  CompiledRule rule;
  rule.cause = cause;
  if (const Node* rank = node.find("rank")) rule.rank = from_name<Rank>(rank->text());
  if (const Node* when = node.find("when")) rule.when = from_name<RuleCondition>(when->text());
  if (const Node* release = node.find("release")) rule.release = release->text();
  if (rule.cause == Cause::toolkit_too_old && !rule.release.empty())
    rule.when = RuleCondition::toolkit_predates_release;
  for (const auto& name : texts_of(node.find("gives_way_to"))) rule.gives_way_to.push_back(from_name<Cause>(name));
  add_fixes(node.find("fix"), rule.fixes);
  rule.fixes.insert(rule.fixes.end(), fixes_of_cause.begin(), fixes_of_cause.end());
  rule.match = Pattern(node.find("match"));
  rule.with = Pattern(node.find("with"));
  rule.unless = Pattern(node.find("unless"));
  rule.names = Pattern(node.find("names"), Pattern::Case::kept);
  rule.codes = texts_of(node.find("codes"));
  return rule;
}

struct RuleBook {
  /// The positions in `all`, where the rules' own patterns come last.
  enum : std::uint8_t { missing_name_position, error_code_position, first_rule_position };

  explicit RuleBook(const Node& common)
      : missing_name(common.find("missing_name")),
        status_name(common.find("status_name")),
        error_code(common.find("error_code")),
        wrong_result(common.find("wrong_result")->find("match")),
        not_wrong_result(common.find("wrong_result")->find("unless")) {
    std::map<Cause, std::vector<Fix>> fixes;
    for (const auto& file : common.find("files")->items()) {
      const auto document = read_diagnosis_data(file.text());
      for (const auto& entry : document.entries()) {
        const auto cause = from_name<Cause>(entry.key);
        add_fixes(entry.find("fix"), fixes[cause]);
        for (const auto& rule : entry.find("rules")->items()) rules.push_back(compile_rule(cause, fixes[cause], rule));
      }
    }
    all.add(missing_name);
    all.add(error_code);
    for (const auto& rule : rules) {
      if (rule.match.regex().empty() || rule.rank == Rank::topic) continue;
      all.add(rule.match);
      rules_in_all.push_back(&rule);
    }
    all.compile();
  }

  Pattern missing_name;
  Pattern status_name;
  Pattern error_code;
  Pattern wrong_result;
  Pattern not_wrong_result;
  std::vector<CompiledRule> rules;
  PatternSet all;
  std::vector<const CompiledRule*> rules_in_all;
};

const RuleBook& rule_book() {
  static const RuleBook book(read_diagnosis_data("common.yml"));
  return book;
}

}  // namespace

std::vector<RuleMatch> match_rules(std::string_view text) {
  const auto& book = rule_book();
  const auto found = book.all.found_in(text);
  std::vector<RuleMatch> matches;
  const auto add = [&](const CompiledRule& rule, const Pattern::Place& place) {
    if (!rule.unless.is_in(text)) matches.push_back({&rule, place.offset, place.capture});
  };

  if (contains(found, RuleBook::missing_name_position)) {
    const auto name = book.missing_name.place_in(text);
    for (const auto& rule : book.rules) {
      if (rule.names.is_all_of(name.capture)) add(rule, name);
    }
    // The compiler does not know this status; no call has returned it.
    if (book.status_name.is_in(name.capture)) return matches;
  }
  for (const int position : found) {
    if (position < RuleBook::first_rule_position) continue;
    const auto& rule = *book.rules_in_all[position - RuleBook::first_rule_position];
    add(rule, rule.match.place_in(text));
  }
  // Words come first, as CUDA has renumbered its errors.
  if (contains(found, RuleBook::error_code_position)) {
    const auto code = book.error_code.place_in(text);
    for (const auto& rule : book.rules) {
      if (contains(rule.codes, code.capture)) add(rule, {code.offset, ""});
    }
  }
  return matches;
}

const Rule* rule_for_topic_of(std::string_view line) {
  for (const auto& rule : rule_book().rules) {
    if (rule.rank != Rank::topic || !rule.match.is_in(line) || rule.unless.is_in(line)) continue;
    if (rule.with.regex().empty() || rule.with.is_in(line)) return &rule;
  }
  return nullptr;
}

void check_all_rules() {
  for (const auto& rule : rule_book().rules) {
    for (const auto* pattern : {&rule.match, &rule.with, &rule.unless, &rule.names}) pattern->compiled();
  }
}

bool are_all_vague(const std::vector<RuleMatch>& matches) {
  return std::ranges::all_of(matches, [](const RuleMatch& match) { return match.rule->rank == Rank::vague; });
}

bool shows_wrong_result(std::string_view message) {
  return rule_book().wrong_result.is_in(message) && !rule_book().not_wrong_result.is_in(message);
}

}  // namespace archgrid
