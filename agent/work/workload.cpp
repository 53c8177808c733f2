#include "agent/work/workload.hpp"

#include <algorithm>
#include <utility>

namespace archgrid {

void Workload::start(const std::string& gpu, std::function<void(const std::stop_token&, const OnCards&)> work) {
  auto& job = jobs_.emplace_back();
  job.gpu = gpu;
  job.thread = std::jthread([this, &job, work = std::move(work)](const std::stop_token& stop) {
    work(stop, [&](int cards) {
      job.cards = cards;
      wake();
    });
    job.has_ended = true;
    wake();
  });
}

bool Workload::is_empty() {
  jobs_.remove_if([](const Job& job) { return job.has_ended.load(); });
  return jobs_.empty();
}

std::optional<Strings> Workload::busy_capabilities(const Inventory& inventory) {
  if (is_empty()) return Strings();
  std::map<std::string, int> cards_left;
  for (const auto& card : inventory.driver.cards) {
    const bool is_quarantined = std::ranges::count(inventory.quarantines, card.uuid, &Quarantine::uuid) > 0;
    cards_left[card.capability] += is_quarantined ? 0 : 1;
  }
  for (const auto& job : jobs_) {
    if (job.cards == 0) return std::nullopt;
    cards_left[job.gpu] -= job.cards;
  }
  Strings busy;
  for (const auto& [capability, count] : cards_left) {
    if (count <= 0) busy.push_back(capability);
  }
  return busy.size() < cards_left.size() ? std::optional(busy) : std::nullopt;
}

std::stop_token Workload::next_change() {
  const std::lock_guard lock(mutex_);
  return change_.get_token();
}

void Workload::wake() {
  const std::lock_guard lock(mutex_);
  std::exchange(change_, std::stop_source()).request_stop();
}

}  // namespace archgrid
