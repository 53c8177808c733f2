#include "agent/cards/card_event.hpp"

#include <map>
#include "core/base/json.hpp"

namespace archgrid {

ARCHGRID_JSON(CardEvent, uuid, blame, description)

CardEvent event_of_xid(const std::string& uuid, std::uint64_t xid) {
  // 45 only follows another error or a kill, and 109 has causes on both sides, so they blame nobody.
  static const std::map<std::uint64_t, std::pair<Blame, const char*>> known{
      {13, {Blame::application, "an exception in a kernel"}},
      {31, {Blame::application, "an illegal memory access"}},
      {32, {Blame::contained, "a command stream that was damaged, most often on the PCI bus"}},
      {43, {Blame::application, "a kernel stopped by its own fault"}},
      {45, {Blame::nobody, "work that was cleared away"}},
      {46, {Blame::hardware, "a stop of all its processing"}},
      {48, {Blame::hardware, "a double-bit ECC error"}},
      {62, {Blame::hardware, "a halted microcontroller"}},
      {63, {Blame::nobody, "a remapped row of memory"}},
      {64, {Blame::hardware, "a row of memory that could not be remapped"}},
      {68, {Blame::application, "an exception in the video decoder"}},
      {74, {Blame::hardware, "an NVLink error"}},
      {79, {Blame::hardware, "a fall off the bus"}},
      {92, {Blame::nobody, "frequent single-bit ECC errors"}},
      {94, {Blame::contained, "a contained memory error"}},
      {95, {Blame::hardware, "an uncontained memory error"}},
      {109, {Blame::nobody, "a context switch that timed out"}},
      {110, {Blame::hardware, "a security fault"}},
      {119, {Blame::hardware, "a timeout of its system processor"}},
      {120, {Blame::hardware, "an error of its system processor"}},
      {136, {Blame::hardware, "a link that could not be trained"}},
      {140, {Blame::hardware, "an unrecovered ECC error"}},
      {143, {Blame::hardware, "a failure to initialise"}},
      {149, {Blame::hardware, "an NVLink error"}},
      {154, {Blame::hardware, "a call for recovery"}},
      {155, {Blame::hardware, "an NVLink error"}},
      {156, {Blame::hardware, "a retired processing resource"}},
      {158, {Blame::hardware, "a fatal timeout"}}};
  const auto found = known.find(xid);
  if (found == known.end()) return {uuid, Blame::nobody, formatted("Xid {}", xid)};
  return {uuid, found->second.first, formatted("Xid {}, {}", xid, found->second.second)};
}

}  // namespace archgrid
