#pragma once

#include "core/cuda/arch.hpp"
#include "core/model/artifact.hpp"
#include "core/model/demand.hpp"
#include "core/model/host.hpp"
#include "core/model/job.hpp"
#include "core/model/obstacle.hpp"
#include "core/placement/host_match.hpp"

namespace archgrid {

/// A cell that looks for a host.
struct PlacementRequest {
  Demand demand;
  Code code;
  std::optional<CarriedBuild> carried_build;
  bool allows_shortage = false;  // a host will do without the tools that the cell's setup or image may bring

  auto operator<=>(const PlacementRequest&) const = default;
};

/// By host id, the capability of the cards that it would use, if any.
using Takers = std::map<std::int64_t, std::optional<Arch>>;

struct HostObstacle {
  std::string host;
  Obstacle obstacle;
};

/// What the known hosts can do about a queued cell.
struct Placement {
  enum class Kind : std::uint8_t {
    ready,       // one of `takers` will claim it
    no_agents,   // it waits without limit
    blocked,     // its host or card is away: it waits, then ends in error
    unavailable  // no known host could ever serve it
  };

  Kind kind = Kind::no_agents;
  std::vector<HostObstacle> obstacles;  // those that make it blocked, or unavailable
  Takers takers;
  Strings taker_names;
  JobKind job = JobKind::whole;
  Takers testers;             // with a whole job: the hosts that could test its build if it were carried
  bool is_rehearsal = false;  // the takers' cards are not the cell's own
};

/// A cell is built without running only if no host has ever been known to have its card, and none has a card that it
/// cannot read. It is then rehearsed if it asks for that, and a host that could is there now.
Placement place(const PlacementRequest& request, const std::vector<Host>& hosts);

/// What the cell waits for, or what is lacking.
std::string describe(const Placement& placement);

}  // namespace archgrid
