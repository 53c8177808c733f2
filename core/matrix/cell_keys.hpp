#pragma once

#include <map>
#include <string>

#include "core/matrix/document.hpp"
#include "core/model/values.hpp"

namespace archgrid {

/// The word that `text` is, in any case. Throws InputError.
std::string one_of(const std::string& text, const Strings& words);

/// The keys of a cell that archgrid itself reads.
const Strings& reserved_cell_keys();

/// "sm_89" for the arch "8.9", and so on; the user's own options stay as they are. Throws InputError.
std::string canonical_value(const std::string& key, const std::string& text);
std::string read_value(const std::string& key, const Node& node);

/// The keys that a matrix uses, in the order of their first use. Case is ignored, as on GitHub.
class CellKeys {
 public:
  /// Returns the canonical spelling.
  std::string declare(const Node& entry);

  /// Throws InputError, with the nearest key, if it was never declared.
  std::string resolve(const std::string& key) const;

  /// A non-empty map of declared keys.
  Values read_filter(const Node& node) const;

  const Strings& names() const { return names_; }

 private:
  Strings names_;
};

}  // namespace archgrid
