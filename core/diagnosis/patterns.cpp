#include "core/diagnosis/patterns.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/base/embedded.hpp"
#include "core/base/memory.hpp"
#include "core/base/strings.hpp"

namespace archgrid {
namespace {

RE2::Options pattern_options() {
  RE2::Options options(RE2::Latin1);
  options.set_case_sensitive(false);
  options.set_max_mem(64 << 20);
  return options;
}

/// A space stands for any white space, as CMake wraps the messages that it quotes.
std::string as_regex(const Node& node) {
  static const auto words = read_diagnosis_data("words.yml");
  auto pattern = node.text();
  for (const auto& word : words.entries()) {
    const auto use = "%" + word.key + "%";
    for (auto at = pattern.find(use); at != std::string::npos; at = pattern.find(use))
      pattern.replace(at, use.size(), "(?:" + word.text() + ")");
  }
  if (static const RE2 unknown_word(R"(%[a-z_]+%)"); RE2::PartialMatch(pattern, unknown_word))
    node.fail("a word is not in words.yml, or stands above a word that uses it");
  RE2::GlobalReplace(&pattern, " ", R"((?:\\s+))");
  return "(?m:" + pattern + ")";
}

}  // namespace

Node read_diagnosis_data(const std::string& file) {
  return parse_document(embedded_files().at("core/diagnosis/data/" + file));
}

Pattern::Pattern(const Node* node, Case letter_case) : case_(letter_case) {
  if (node == nullptr) return;
  Strings patterns;
  for (const Node& item : node->one_or_many()) patterns.push_back(as_regex(item));
  regex_ = join(patterns, "|");
}

const RE2& Pattern::compiled() const {
  auto& regex = compiled_->regex;
  std::call_once(compiled_->once, [&] {
    auto options = pattern_options();
    options.set_case_sensitive(case_ == Case::kept);
    regex = std::make_unique<RE2>(regex_, options);
  });
  if (!regex->ok()) throw std::logic_error("a pattern for diagnosis is wrong: " + regex->error());
  return *regex;
}

bool Pattern::is_in(std::string_view text) const {
  return !regex_.empty() && RE2::PartialMatch({text.data(), text.size()}, compiled());
}

bool Pattern::is_all_of(std::string_view text) const {
  return !regex_.empty() && RE2::FullMatch({text.data(), text.size()}, compiled());
}

std::size_t Pattern::length_at_start_of(std::string_view text) const {
  re2::StringPiece rest(text.data(), text.size());
  while (RE2::Consume(&rest, compiled())) {
  }
  return text.size() - rest.size();
}

Pattern::Place Pattern::place_in(std::string_view text) const {
  std::vector<re2::StringPiece> groups(compiled().NumberOfCapturingGroups() + 1);
  compiled().Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED, groups.data(),
                   static_cast<int>(groups.size()));
  const auto last = std::find_if(groups.rbegin(), groups.rend() - 1, [](const auto& group) { return !group.empty(); });
  return {static_cast<std::size_t>(groups[0].data() - text.data()),
          last == groups.rend() - 1 ? "" : std::string(*last)};
}

PatternSet::PatternSet() : set_(pattern_options(), RE2::UNANCHORED) {}

void PatternSet::add(const Pattern& pattern) { set_.Add(pattern.regex(), nullptr); }

void PatternSet::compile() {
  if (!set_.Compile()) throw std::logic_error("the diagnosis patterns are too large to compile");
  return_freed_memory();
}

std::vector<int> PatternSet::found_in(std::string_view text) const {
  std::vector<int> positions;
  set_.Match({text.data(), text.size()}, &positions);
  std::ranges::sort(positions);
  return positions;
}

}  // namespace archgrid
