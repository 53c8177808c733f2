#include "server/scheduling/fair_share.hpp"

#include <algorithm>
#include <utility>

namespace archgrid {

/// A newcomer starts level with the one that has had the least.
template <typename Key>
std::map<Key, FairShare::Share> FairShare::carried_over(const std::map<Key, Share>& before,
                                                        const std::map<Key, std::int64_t>& running,
                                                        SteadyClock::duration elapsed) {
  std::map<Key, Share> shares;
  std::optional<SteadyClock::duration> least;
  for (const auto& [key, share] : before) {
    if (!running.contains(key)) continue;
    const auto used = share.used + share.running * elapsed;
    shares[key] = {running.at(key), used};
    least = std::min(least.value_or(used), used);
  }
  for (const auto& [key, count] : running)
    shares.try_emplace(key, Share{count, least.value_or(SteadyClock::duration())});
  return shares;
}

void FairShare::update(const std::vector<RunUnderWay>& runs, SteadyClock::time_point now) {
  std::map<std::int64_t, std::int64_t> by_project;
  std::map<std::int64_t, std::map<std::string, std::int64_t>> by_lane;
  for (const auto& run : runs) {
    by_project[run.lane.project_id] += run.running_cells;
    by_lane[run.lane.project_id][run.lane.name] += run.running_cells;
  }

  const auto elapsed = now - std::exchange(updated_, now);
  projects_ = carried_over(projects_, by_project, elapsed);
  auto before = std::exchange(lanes_, {});
  for (const auto& [project_id, counts] : by_lane)
    lanes_[project_id] = carried_over(before[project_id], counts, elapsed);
}

void FairShare::sort(std::vector<RunUnderWay>& runs) const {
  std::ranges::stable_sort(runs, {}, [&](const RunUnderWay& run) {
    return std::pair(projects_.at(run.lane.project_id), lanes_.at(run.lane.project_id).at(run.lane.name));
  });
}

void FairShare::charge_for_start(const Lane& lane) {
  projects_[lane.project_id].used += std::chrono::seconds(1);
  lanes_[lane.project_id][lane.name].used += std::chrono::seconds(1);
}

}  // namespace archgrid
