#include "agent/jobs/workload.hpp"

#include <utility>

namespace archgrid {

void Workload::start(const std::optional<Arch>& gpu, Work work) {
  auto& worker = workers_.emplace_back();
  auto& seat = worker.seat.emplace(turns_, gpu);
  worker.thread = std::jthread([&worker, &seat, work = std::move(work)](const std::stop_token& stop) {
    work(stop, seat);
    worker.has_ended = true;
    worker.seat.reset();
  });
}

std::size_t Workload::size() {
  workers_.remove_if([](const Worker& worker) { return worker.has_ended.load(); });
  return workers_.size();
}

}  // namespace archgrid
