#include "agent/inventory/nvml.hpp"

#include <dlfcn.h>
#include <link.h>

#include <array>
#include <cstdlib>
#include <stdexcept>

#include "agent/inventory/host_environment.hpp"
#include "agent/inventory/visible_cards.hpp"
#include "core/base/format.hpp"
#include "core/cuda/arch.hpp"

namespace archgrid {
namespace {

// The little of nvml.h that is needed; toolkits from wheels lack that header.
constexpr int nvml_success = 0;
constexpr int nvml_not_supported = 3;
constexpr int nvml_no_permission = 4;
using NvmlDevice = void*;
struct NvmlMemory {
  std::uint64_t total;
  std::uint64_t free;
  std::uint64_t used;
};

class Nvml {
 public:
  explicit Nvml(void* library) : library_(library) {}

  /// The arguments' types must be exactly those that NVML declares.
  template <typename Result = int, typename... Arguments>
  Result call(const char* name, Arguments... arguments) const {
    void* function = dlsym(library_, name);
    if (function == nullptr) throw std::runtime_error(formatted("the driver's NVML library lacks {}", name));
    return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
  }

  void check(const char* name, int code) const {
    if (code == nvml_success) return;
    throw std::runtime_error(
        formatted("{}: {} (NVML error {})", name, call<const char*>("nvmlErrorString", code), code));
  }

  template <typename... Arguments>
  void require(const char* name, Arguments... arguments) const {
    check(name, call(name, arguments...));
  }

  template <typename... Arguments>
  std::string text(const char* name, Arguments... arguments) const {
    std::array<char, 256> buffer{};
    require(name, arguments..., buffer.data(), static_cast<unsigned>(buffer.size() - 1));
    return buffer.data();
  }

 private:
  void* library_;
};

/// Null if there is none. Throws if there is one that cannot be loaded.
void* open_library() {
  const std::string name = "libnvidia-ml.so.1";
  Strings paths{name};
  for (const auto& folder : unlisted_driver_folders()) paths.push_back(fs::path(folder) / name);
  std::string failure;
  for (const auto& path : paths) {
    if (void* library = dlopen(path.c_str(), RTLD_LAZY)) return library;
    // Only the message tells a missing library from a damaged one.
    const std::string message = dlerror();
    if (!message.starts_with(path + ": cannot open shared object file")) failure = message;
  }
  if (!failure.empty()) throw std::runtime_error(failure);
  return nullptr;
}

/// Its error code is that of a real library whose kernel module is not loaded, so the file has to tell.
bool is_toolkit_stub(void* library) {
  const link_map* loaded = nullptr;
  if (dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&loaded)) != 0) return false;
  const auto file = resolved(loaded->l_name);
  return file.parent_path().filename() == "stubs" || read_file(file).find("is a stub library") != std::string::npos;
}

void read_card(const Nvml& nvml, NvmlDevice device, Card& card) {
  card.uuid = nvml.text("nvmlDeviceGetUUID", device);
  card.name = nvml.text("nvmlDeviceGetName", device);
  int major = 0;
  int minor = 0;
  nvml.require("nvmlDeviceGetCudaComputeCapability", device, &major, &minor);
  card.capability = Arch{major * 10 + minor}.name();

  if (unsigned minor_number = 0; nvml.call("nvmlDeviceGetMinorNumber", device, &minor_number) == nvml_success)
    card.device_file = formatted("/dev/nvidia{}", minor_number);

  // Cards that share the host's memory, or are split by MIG, work without telling its size.
  NvmlMemory memory{};
  const int code = nvml.call("nvmlDeviceGetMemoryInfo", device, &memory);
  if (code != nvml_not_supported && code != nvml_no_permission) nvml.check("nvmlDeviceGetMemoryInfo", code);
  card.memory_mib = static_cast<std::int64_t>(memory.total >> 20);
}

std::vector<CardReading> read_cards(const Nvml& nvml) {
  unsigned count = 0;
  nvml.require("nvmlDeviceGetCount_v2", &count);
  std::vector<CardReading> readings;
  for (unsigned index = 0; index < count; ++index) {
    CardReading reading;
    try {
      NvmlDevice device = nullptr;
      const int code = nvml.call("nvmlDeviceGetHandleByIndex_v2", index, &device);
      if (code == nvml_no_permission) continue;  // another job's card, which CUDA does not count either
      nvml.check("nvmlDeviceGetHandleByIndex_v2", code);
      read_card(nvml, device, reading.card);
    } catch (const std::runtime_error& error) {
      reading.problem = formatted("card {}: {}", index, error.what());
    }
    readings.push_back(reading);
  }
  return readings;
}

DriverReport read_driver(const Nvml& nvml) {
  DriverReport report{.version = nvml.text("nvmlSystemGetDriverVersion")};
  auto readings = read_cards(nvml);
  if (const char* selection = std::getenv("CUDA_VISIBLE_DEVICES")) readings = visible_cards(readings, selection);
  Strings problems;
  for (const auto& [card, problem] : readings) {
    if (problem.empty()) {
      report.cards.push_back(card);
    } else {
      problems.push_back(problem);
    }
  }
  report.problem = join(problems, "; ");
  nvml.call("nvmlShutdown");
  return report;
}

}  // namespace

Strings unlisted_driver_folders() {
  Strings folders{"/usr/local/nvidia/lib64", "/usr/lib/wsl/lib"};
  std::erase_if(folders, [](const std::string& folder) { return !is_present(folder); });
  return folders;
}

DriverReport read_driver_in_this_process() {
  try {
    void* library = open_library();
    if (library == nullptr) return {};
    const Nvml nvml(library);
    const int code = nvml.call("nvmlInit_v2");
    if (code != nvml_success && is_toolkit_stub(library)) return {};
    nvml.check("nvmlInit_v2", code);
    return read_driver(nvml);
  } catch (const std::runtime_error& error) {
    return {.problem = error.what()};
  }
}

}  // namespace archgrid
