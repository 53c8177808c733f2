#include "agent/inventory/card_users.hpp"

#include <array>
#include <fstream>
#include <vector>

#include "core/base/files.hpp"

namespace archgrid {
namespace {

constexpr auto compute_list = "nvmlDeviceGetComputeRunningProcesses_v3";
constexpr auto graphics_list = "nvmlDeviceGetGraphicsRunningProcesses_v3";
constexpr auto mps_client_list = "nvmlDeviceGetMPSComputeRunningProcesses_v3";

struct NvmlProcess {
  unsigned id;
  std::uint64_t memory_bytes;
  unsigned gpu_instance;
  unsigned compute_instance;
};

std::optional<ProcessIds> ids_in_list(const Nvml& nvml, const char* list, NvmlDevice card) {
  constexpr unsigned max_processes = 1024;
  std::vector<NvmlProcess> processes(max_processes);
  unsigned count = max_processes;
  if (!nvml.answers(list, card, &count, processes.data())) return std::nullopt;
  processes.resize(std::min(count, max_processes));
  ProcessIds ids;
  for (const auto& process : processes) ids.insert(process.id);
  return ids;
}

std::string program_of(const fs::path& command_line) {
  return shortened(fs::path(command_line.string().substr(0, command_line.string().find(" -"))).filename().string(), 80);
}

std::string name_from_kernel(unsigned id) {
  std::string program;
  std::getline(std::ifstream(formatted("/proc/{}/cmdline", id)), program, '\0');
  return program_of(program);
}

std::string name_of_process(const Nvml& nvml, unsigned id) {
  std::array<char, 1024> path{};
  const bool is_told =
      nvml.answers("nvmlSystemGetProcessName", id, path.data(), static_cast<unsigned>(path.size() - 1));
  return is_told ? program_of(path.data()) : name_from_kernel(id);
}

std::string process_text(const std::string& name, unsigned id) {
  return name.empty() ? formatted("process {}", id) : formatted("{} (process {})", name, id);
}

/// These hold a compute context for as long as they run, to encode the screen or to serve others.
bool is_standing_service(const std::string& name) {
  return contains(
      Strings{"nvidia-cuda-mps-server", "gnome-remote-desktop-daemon", "nxnode.bin", "sunshine", "rustdesk"}, name);
}

}  // namespace

std::optional<ProcessIds> processes_on(const Nvml& nvml, NvmlDevice card) {
  auto ids = ids_in_list(nvml, compute_list, card);
  if (ids) ids->merge(ids_in_list(nvml, graphics_list, card).value_or(ProcessIds()));  // not every card can have any
  return ids;
}

CardUsers users_of(const Nvml& nvml, NvmlDevice card) {
  const auto drawing = ids_in_list(nvml, graphics_list, card).value_or(ProcessIds());
  auto computing = ids_in_list(nvml, compute_list, card).value_or(ProcessIds());
  computing.merge(ids_in_list(nvml, mps_client_list, card).value_or(ProcessIds()));
  CardUsers users{.has_bystanders = !drawing.empty()};
  for (const auto id : computing) {
    const auto name = name_of_process(nvml, id);
    if (drawing.contains(id) || is_standing_service(name)) {
      users.has_bystanders = true;
    } else {
      users.rivals.push_back(process_text(name, id));
    }
  }
  return users;
}

std::string describe_process(unsigned id) { return process_text(name_from_kernel(id), id); }

}  // namespace archgrid
