#include "server/scheduling/reservations.hpp"

namespace archgrid {

bool Reservations::reserve(std::int64_t cell_id, const std::string& host) {
  const auto now = SteadyClock::now();
  const auto idle = idle_until_.find(host);
  if (idle == idle_until_.end() || idle->second <= now) return false;
  return !by_cell_.try_emplace(cell_id, Reservation{host, now}).first->second.has_expired;
}

bool Reservations::release(std::int64_t cell_id, const std::string& host) {
  note_busy(host);
  by_cell_.erase(cell_id);
  const auto is_for_host = [&](const auto& entry) { return entry.second.host == host && !entry.second.has_expired; };
  return std::erase_if(by_cell_, is_for_host) > 0;
}

bool Reservations::expire() {
  const auto now = SteadyClock::now();
  bool has_any_expired = false;
  for (auto& [cell_id, reservation] : by_cell_) {
    if (reservation.has_expired || now - reservation.since < std::chrono::seconds(1)) continue;
    reservation.has_expired = has_any_expired = true;
    note_busy(reservation.host);
  }
  // A cell may end without a host's taking it.
  std::erase_if(by_cell_, [&](const auto& entry) { return now - entry.second.since > std::chrono::hours(1); });
  std::erase_if(idle_until_, [&](const auto& entry) { return entry.second <= now; });
  return has_any_expired;
}

}  // namespace archgrid
