#include "agent/cards/process_list.hpp"

#include <fstream>

namespace archgrid {
namespace {

constexpr Milliseconds longest_pause(250);  // not counting the question itself, which waits while a process starts CUDA

/// Empty for a process that has ended, or that this one cannot see.
std::optional<unsigned> parent_of_process(unsigned id) {
  std::ifstream status(formatted("/proc/{}/status", id));
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("PPid:")) return parse_integer(trim(line.substr(5)));
  }
  return std::nullopt;
}

bool is_stranger(unsigned id, unsigned agent) {
  std::optional ancestor = id;
  while (ancestor > 0U && ancestor != agent) ancestor = parent_of_process(*ancestor);
  return ancestor == 0U;
}

}  // namespace

ProcessCensus::ProcessCensus(const Nvml& nvml, const Strings& uuids, unsigned agent) : nvml_(nvml), agent_(agent) {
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
    if (!earlier_.contains(id) && seen_.insert(id).second && is_stranger(id, agent_)) has_stranger_ = true;
  }
}

ListedUse ProcessCensus::result() const { return {std::ssize(seen_), doubt_, has_stranger_}; }

}  // namespace archgrid
