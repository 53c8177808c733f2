#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/model/inventory.hpp"
#include "core/model/states.hpp"

namespace archgrid {

/// A card that a host has reported at some time, and that no admin has retired.
struct RememberedCard {
  Card card;
  CardState state = CardState::ready;
  std::string reason;  // of a quarantine
};

/// The server's picture of a host.
struct Host {
  std::int64_t id = 0;
  std::string name;
  std::string release;
  bool online = false;
  Inventory inventory;
  std::vector<RememberedCard> cards;
  HostState state = HostState::active;
};
ARCHGRID_DECLARE_JSON(RememberedCard);
ARCHGRID_DECLARE_JSON(Host);

}  // namespace archgrid
