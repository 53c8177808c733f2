#include "core/cuda/card_names.hpp"

#include <re2/re2.h>

#include "core/cuda/knowledge.hpp"

namespace archgrid {

std::optional<Arch> capability_of_card(std::string_view name) {
  const auto words = join(split(name, " \t\xC2\xA0"), " ");
  for (const auto& family : card_families()) {
    if (RE2::PartialMatch(words, RE2("(?i)" + family.pattern, RE2::Latin1)) || nearest_word(words, family.names, 0))
      return Arch{family.capability};
  }
  // A bare "4090" is a model, and no capability.
  if (words.size() == 4 && parse_integer(words)) return capability_of_card("RTX " + words);
  const auto arch = parse_arch(words);
  return arch ? std::optional(arch->capability()) : std::nullopt;
}

std::string common_card_name(std::string_view name) {
  for (const std::string_view prefix : {"NVIDIA ", "GeForce "}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  return std::string(name);
}

SmiSummary read_nvidia_smi(std::string_view output) {
  static const RE2 driver(R"((?m)(?:(?:Driver|KMD) Version *: *|, *)(\d{3}\.\d+(?:\.\d+)?))", RE2::Latin1);
  static const RE2 in_table(R"((?m)^\s*\| +\d+ +(\S.*?) +(?:On|Off|WDDM|TCC) *\|)", RE2::Latin1);
  static const RE2 in_list(R"((?m)(?:^\s*GPU \d+: |Product Name *: )([^(\r\n]+))", RE2::Latin1);
  static const RE2 in_csv(R"((?m)^([^,|\r\n]+), *\d{3}\.\d)", RE2::Latin1);
  std::string text(output);
  std::ranges::replace(text, '\r', '\n');
  RE2::GlobalReplace(&text, RE2("\u00A0"), " ");
  SmiSummary summary;
  RE2::PartialMatch(text, driver, &summary.driver);
  for (const RE2* pattern : {&in_table, &in_list, &in_csv}) {
    if (RE2::PartialMatch(text, *pattern, &summary.card)) break;
  }
  summary.card = trim(summary.card);
  return summary;
}

}  // namespace archgrid
