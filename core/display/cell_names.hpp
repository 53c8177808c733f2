#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/model/run.hpp"

namespace archgrid {

/// Names the cells of one matrix as a person would: "CUDA 13 on H100, cuQuantum off". A name has the toolkit, the card,
/// and those other values that differ within the matrix. It says "on" only of a card that the tests ran on, and else
/// "for".
class CellNames {
 public:
  /// Leaves out no value.
  CellNames() = default;
  CellNames(const std::vector<Values>& combinations, Strings keys);

  std::string of(const Values& values) const;
  std::string of(const Cell& cell) const;

  /// The parts of that name, for a narrow column.
  Strings phrases_of(const Cell& cell) const;

 private:
  Strings phrases_of(Values values, const Card* card) const;

  Strings keys_;
  Values shared_;
};

/// The keys and values that all the items have. `values_of` gives those of one.
template <typename Item, typename ValuesOf = std::identity>
Values shared_values(const std::vector<Item>& items, ValuesOf values_of = {}) {
  if (items.empty()) return {};
  Values shared = std::invoke(values_of, items.front());
  for (const auto& item : items) {
    const Values& values = std::invoke(values_of, item);
    std::erase_if(shared, [&](const auto& entry) { return value_of(values, entry.first) != entry.second; });
  }
  return shared;
}

/// "CUDA" for toolkit, "cuQuantum" for cuquantum; most keys stay as they are.
std::string axis_title(const std::string& key);

/// "CUDA 13", "GCC 14", "precision double".
std::string value_phrase(const std::string& key, const std::string& value);

/// A phrase for each value, with the keys of `order` first.
Strings value_phrases(Values values, const Strings& order);

}  // namespace archgrid
