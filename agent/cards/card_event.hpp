#pragma once

#include <cstdint>
#include <string>

#include "core/base/json_fwd.hpp"
#include "core/base/names.hpp"

namespace archgrid {

ARCHGRID_ENUM(Blame,
              nobody,       // worth a warning
              application,  // a kernel faulted, and the card is well
              contained,    // the hardware spoilt this run, and the card is usable
              hardware,     // the card must leave service
              unwatched     // no fault: the driver does not tell of any
);

/// Something that the driver reported of a card during tests.
struct CardEvent {
  std::string uuid;
  Blame blame = Blame::nobody;
  std::string description;

  bool operator==(const CardEvent&) const = default;
};

ARCHGRID_DECLARE_JSON(CardEvent);

CardEvent event_of_xid(const std::string& uuid, std::uint64_t xid);

}  // namespace archgrid
