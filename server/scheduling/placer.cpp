#include "server/scheduling/placer.hpp"

#include <utility>

#include "server/store/hosts.hpp"

namespace archgrid {

void Placer::refresh(Connection& connection, const Presence& presence, const std::string& local_host) {
  if (const auto revision = hosts_revision(connection); revision != revision_) {
    hosts_ = load_hosts(connection, local_host);
    forget_placements();
    revision_ = revision;
  }
  for (auto& host : hosts_) {
    const bool is_online = presence.is_alive(host.name);
    if (std::exchange(host.online, is_online) != is_online) forget_placements();
  }
}

void Placer::forget_placements() {
  placements_.clear();
  ++epoch_;
}

const Placement& Placer::place(const PlacementRequest& request) {
  constexpr std::size_t most_kept = 256;
  if (const auto known = placements_.find(request); known != placements_.end()) return known->second;
  if (placements_.size() == most_kept) placements_.clear();
  return placements_[request] = archgrid::place(request, hosts_);
}

}  // namespace archgrid
