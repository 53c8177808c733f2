#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/model/demand.hpp"
#include "core/model/host.hpp"
#include "core/placement/fit.hpp"

namespace archgrid {

/// What the known hosts can do about a queued cell.
struct Placement {
  enum class Kind : std::uint8_t {
    ready,       // one of `takers` will claim it
    no_agents,   // it waits without limit
    blocked,     // its host or card is away: it waits, then ends in error
    unavailable  // no known host could ever serve it
  };

  Kind kind = Kind::no_agents;
  std::string reason;                          // what it waits for, or what is lacking
  std::map<std::int64_t, std::string> takers;  // by host id, the capability to use; empty to use no card
  Job job = Job::whole;
  std::map<std::int64_t, std::string>
      testers;  // with a whole job: the hosts that could test its build if it were carried
};

/// A cell is built without running only if no host has ever been known to have its card, and none has a card that it
/// cannot read.
Placement place(const Demand& demand, const Code& code, const std::vector<Host>& hosts);

}  // namespace archgrid
