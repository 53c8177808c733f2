#pragma once

#include <map>
#include "core/base/files.hpp"
#include "core/model/inventory.hpp"

namespace archgrid {

/// While this lock is held, no other archgrid process on this host, of whichever user, will use the card.
fs::path card_lock_path(const std::string& uuid);

/// A process that has the lock of one of these cards, in words.
std::string holder_of(const std::vector<Card>& cards);

/// A place in the line for some cards. Only the cell at its head takes any, so that those which need one card cannot
/// keep one that needs two waiting for ever.
class PlaceInLine {
 public:
  /// Moves up as far as it can, and tells whether it is at the head.
  bool advance(const std::vector<Card>& cards);

 private:
  std::map<std::string, Descriptor> places_;  // by UUID
};

}  // namespace archgrid
