#include "core/binaries/alternatives.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "core/base/version.hpp"

namespace archgrid {
namespace {

/// A path, with a '*' for each number of a toolkit.
struct PathPattern {
  std::string pattern;
  std::string toolkit;
};

std::string digits_of(std::string text) {
  std::erase_if(text, [](char letter) { return letter < '0' || letter > '9'; });
  return text;
}

/// "12", "128", "12.8" and "12_8_1" all spell 12.8.
bool spells_maker(const std::string& number, const InspectedBinary& binary) {
  const auto parts = split(number, "._-");
  const auto digits = parts[0] + (parts.size() > 1 ? parts[1] : "");
  return std::ranges::any_of(possible_makers(binary), [&](const std::string& maker) {
    return digits == major_of(maker) || digits == digits_of(maker);
  });
}

PathPattern pattern_of(const InspectedBinary& binary) {
  static const RE2 up_to_number(R"((\D*)(\d+(?:[._-]\d+)*))", RE2::Latin1);
  static const RE2 word_for_cuda(R"((?i)(?:cuda|(?:^|[^a-z])cu)[-_.]?v?$)", RE2::Latin1);
  static const RE2 toolkit_number(R"(1\d.*)", RE2::Latin1);
  PathPattern path;
  re2::StringPiece rest(binary.path);
  for (std::string text, number; RE2::Consume(&rest, up_to_number, &text, &number);) {
    const bool is_toolkit = spells_maker(number, binary) ||
                            (RE2::PartialMatch(text, word_for_cuda) && RE2::FullMatch(number, toolkit_number));
    path.pattern += text + (is_toolkit ? "*" : number);
    if (is_toolkit) path.toolkit += (path.toolkit.empty() ? "" : " ") + digits_of(number);
  }
  path.pattern.append(rest.data(), rest.size());
  return path;
}

}  // namespace

Strings possible_makers(const InspectedBinary& binary) {
  auto words = split(join(binary.toolkits, " "), " ");
  std::erase(words, "or");
  return words;
}

std::vector<Alternatives> find_alternatives(const std::vector<Inspection>& inspections) {
  std::map<std::string, std::map<std::string, std::size_t>> by_pattern;
  for (std::size_t index = 0; index < inspections.size(); ++index) {
    if (inspections[index].binary.modules.total == 0) continue;
    const auto path = pattern_of(inspections[index].binary);
    if (!path.toolkit.empty()) by_pattern[path.pattern][path.toolkit] = index;
  }
  // Libraries that come for the same toolkits are chosen together.
  std::map<Strings, Alternatives> by_toolkits;
  for (const auto& [pattern, members] : by_pattern) {
    if (members.size() < 2) continue;
    Strings toolkits;
    for (const auto& member : members) toolkits.push_back(member.first);
    auto& alternatives = by_toolkits[toolkits];
    alternatives.resize(toolkits.size());
    for (std::size_t place = 0; place < toolkits.size(); ++place)
      alternatives[place].push_back(members.at(toolkits[place]));
  }
  std::vector<Alternatives> found;
  found.reserve(by_toolkits.size());
  for (auto& entry : by_toolkits) found.push_back(std::move(entry.second));
  return found;
}

}  // namespace archgrid
