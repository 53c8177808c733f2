#include "agent/jobs/workload.hpp"

#include <utility>

namespace archgrid {

void Workload::start(const std::optional<Arch>& gpu, std::function<void(const std::stop_token&, const OnCards&)> work) {
  auto& worker = workers_.emplace_back();
  worker.gpu = gpu;
  worker.thread = std::jthread([this, &worker, work = std::move(work)](const std::stop_token& stop) {
    work(stop, [&](int cards) {
      worker.cards = cards;
      wake();
    });
    worker.has_ended = true;
    wake();
  });
}

std::size_t Workload::size() {
  workers_.remove_if([](const Worker& worker) { return worker.has_ended.load(); });
  return workers_.size();
}

std::optional<std::vector<Arch>> Workload::busy_capabilities(const Inventory& inventory) {
  if (is_empty()) return std::vector<Arch>();
  std::map<Arch, int> cards_left;
  for (const auto& card : inventory.driver.cards) {
    const bool is_quarantined = std::ranges::count(inventory.quarantines, card.uuid, &Quarantine::uuid) > 0;
    cards_left[card.capability.value()] += is_quarantined ? 0 : 1;
  }
  for (const auto& worker : workers_) {
    if (worker.cards == 0) return std::nullopt;
    if (worker.gpu) cards_left[*worker.gpu] -= worker.cards;
  }
  std::vector<Arch> busy;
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
