#include "agent/cards/process_list.hpp"

namespace archgrid {
namespace {

constexpr unsigned max_processes = 1024;
constexpr Milliseconds longest_pause(250);  // not counting the question itself, which waits while a process starts CUDA

struct NvmlProcess {
  unsigned id;
  std::uint64_t memory_bytes;
  unsigned gpu_instance;
  unsigned compute_instance;
};

bool add_processes(const Nvml& nvml, const char* function, NvmlDevice card, ProcessIds& ids) {
  std::vector<NvmlProcess> processes(max_processes);
  unsigned count = max_processes;
  if (!nvml.answers(function, card, &count, processes.data())) return false;
  processes.resize(std::min(count, max_processes));
  for (const auto& process : processes) ids.insert(process.id);
  return true;
}

}  // namespace

std::optional<ProcessIds> processes_on(const Nvml& nvml, NvmlDevice card) {
  ProcessIds ids;
  if (!add_processes(nvml, "nvmlDeviceGetComputeRunningProcesses_v3", card, ids)) return std::nullopt;
  add_processes(nvml, "nvmlDeviceGetGraphicsRunningProcesses_v3", card, ids);  // not every card can have any
  return ids;
}

ProcessCensus::ProcessCensus(const Nvml& nvml, const Strings& uuids) : nvml_(nvml) {
  for (const auto& uuid : uuids) nvml_.require("nvmlDeviceGetHandleByUUID", uuid.c_str(), &cards_.emplace_back());
  earlier_ = list();
}

ProcessIds ProcessCensus::list() {
  ProcessIds all;
  for (auto* card : cards_) {
    auto ids = processes_on(nvml_, card);
    if (ids) all.merge(*ids);
    if (!ids) doubt_ = "the driver did not list the card's processes";
  }
  last_look_ = SteadyClock::now();
  return all;
}

void ProcessCensus::look() {
  if (SteadyClock::now() - last_look_ > longest_pause)
    doubt_ = "the host was too busy to watch the card without a break";
  for (const auto id : list()) {
    if (!earlier_.contains(id)) seen_.insert(id);
  }
}

ListedUse ProcessCensus::result() const { return {std::ssize(seen_), doubt_}; }

}  // namespace archgrid
