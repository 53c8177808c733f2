#include "core/display/cell_names.hpp"

#include <re2/re2.h>

#include <map>

#include "core/base/format.hpp"
#include "core/cuda/card_models.hpp"
#include "core/cuda/card_names.hpp"

namespace archgrid {

namespace {

std::string take_value(Values& values, const std::string& key) {
  const auto entry = values.extract(key);
  return entry ? entry.mapped() : "";
}

/// Takes out of `values` what the card's name says already, and returns that name.
std::string take_card_that_ran(Values& values, const Card& card) {
  const auto capability = name_of(card.capability);
  auto name = canonical_card_name(card.name);
  if (value_of(values, "arch") == capability) values.erase("arch");
  if (const auto gpu = value_of(values, "gpu"); gpu == capability || gpu == name) values.erase("gpu");
  return name;
}

/// The same for the card that a cell is meant for. Empty if any will do.
std::string take_intended_card(Values& values) {
  const auto gpu = value_of(values, "gpu");
  if (gpu.empty() || gpu == "any") return value_of(values, "arch") == "native" ? "" : take_value(values, "arch");
  if (value_of(values, "arch") == name_of(capability_of_card(gpu))) values.erase("arch");
  return take_value(values, "gpu");
}

}  // namespace

CellNames::CellNames(const std::vector<Values>& combinations, Strings keys)
    : keys_(std::move(keys)), shared_(shared_values(combinations)) {}

std::string CellNames::of(const Values& values) const { return join(phrases_of(values, nullptr), ", "); }

std::string CellNames::of(const Cell& cell) const { return join(phrases_of(cell), ", "); }

Strings CellNames::phrases_of(const Cell& cell) const {
  const auto& cards = cell.outcome.evidence.cards;
  return phrases_of(cell.values, cards.empty() ? nullptr : cards.data());
}

Strings CellNames::phrases_of(Values values, const Card* card) const {
  values.erase("needs");
  const auto toolkit = take_value(values, "toolkit");
  const auto card_name = card != nullptr ? take_card_that_ran(values, *card) : take_intended_card(values);
  std::erase_if(values, [&](const auto& entry) { return value_of(shared_, entry.first) == entry.second; });

  Strings start;
  if (!toolkit.empty()) start.push_back(value_phrase("toolkit", toolkit));
  if (!card_name.empty()) start.push_back(card_name);
  auto phrases = value_phrases(std::move(values), keys_);
  if (!start.empty()) phrases.insert(phrases.begin(), join(start, card != nullptr ? " on " : " for "));
  return phrases.empty() ? Strings{"Default build"} : phrases;
}

std::string axis_title(const std::string& key) {
  static const std::map<std::string, std::string> titles{
      {"toolkit", "CUDA"}, {"arch", "built for"}, {"gpu", "card"},    {"gpu model", "card model"},
      {"gpus", "GPUs"},    {"cpu", "CPU"},        {"mpi", "MPI"},     {"cuquantum", "cuQuantum"},
      {"nccl", "NCCL"},    {"openmp", "OpenMP"},  {"cudnn", "cuDNN"}, {"ptx_jit", "PTX JIT"}};
  const auto known = titles.find(lowercase(key));
  return known == titles.end() ? key : known->second;
}

std::string value_phrase(const std::string& key, const std::string& value) {
  static const RE2 compiler(R"((gcc|clang)-([\d.]+))");
  if (key == "arch" && value == "native") return "built for the host's card";
  if (key == "gpu") return value == "any" ? "any card" : "meant for " + value;
  if (key == "gpus") return value == "0" ? "no GPU" : counted(parse_integer(value).value_or(1), "GPU");
  if (std::string family, version; key == "compiler" && RE2::FullMatch(value, compiler, &family, &version))
    return formatted("{} {}", family == "gcc" ? "GCC" : "Clang", version);
  return formatted("{} {}", axis_title(key), on_one_line(value));
}

Strings value_phrases(Values values, const Strings& order) {
  Strings phrases;
  const auto add = [&](const std::string& key, const std::string& value) {
    if (!value.empty()) phrases.push_back(value_phrase(key, value));
  };
  for (const auto& key : order) add(key, take_value(values, key));
  for (const auto& [key, value] : values) add(key, value);
  return phrases;
}

}  // namespace archgrid
