#include "agent/inventory/driver_reading.hpp"

#include <re2/re2.h>

#include <cstdlib>

#include "agent/inventory/host_environment.hpp"
#include "agent/inventory/nvidia_device.hpp"
#include "agent/inventory/nvml.hpp"
#include "agent/inventory/visible_cards.hpp"
#include "core/base/json.hpp"

namespace archgrid {
namespace {

struct NvmlMemory {
  std::uint64_t total;
  std::uint64_t free;
  std::uint64_t used;
};

/// The part that a card and a MIG instance each have of their own.
void read_device(const Nvml& nvml, NvmlDevice device, CardReading& reading) {
  reading.card.uuid = nvml.text("nvmlDeviceGetUUID", device);
  reading.card.name = nvml.text("nvmlDeviceGetName", device);

  // Cards that share the host's memory, or are split by MIG, work without telling its size.
  NvmlMemory memory{};
  const int code = nvml.call("nvmlDeviceGetMemoryInfo", device, &memory);
  if (code != nvml_not_supported && code != nvml_no_permission) nvml.check("nvmlDeviceGetMemoryInfo", code);
  reading.card.memory_mib = static_cast<std::int64_t>(memory.total >> 20);

  reading.condition.users = users_of(nvml, device);
}

void read_card(const Nvml& nvml, NvmlDevice device, CardReading& reading) {
  read_device(nvml, device, reading);
  int major = 0;
  int minor = 0;
  nvml.require("nvmlDeviceGetCudaComputeCapability", device, &major, &minor);
  reading.card.capability = Arch{major * 10 + minor};
  if (unsigned number = 0; nvml.answers("nvmlDeviceGetMinorNumber", device, &number))
    reading.card.device_file = formatted("/dev/nvidia{}", number);
  constexpr int uncorrected = 1;
  constexpr int since_loading = 0;
  if (std::uint64_t count = 0; nvml.answers("nvmlDeviceGetTotalEccErrors", device, uncorrected, since_loading, &count))
    reading.condition.uncorrected_ecc_errors = count;
}

Strings access_files_of(const Nvml& nvml, NvmlDevice card, const MigPlace& place) {
  static const RE2 minor_line(R"(DeviceFileMinor: (\d+))");
  unsigned minor = 0;
  nvml.require("nvmlDeviceGetMinorNumber", card, &minor);
  const fs::path folder = formatted("/proc/driver/nvidia/capabilities/gpu{}/mig/gi{}", minor, place.gpu_instance);
  Strings files;
  for (const auto& path : {folder / "access", folder / formatted("ci{}/access", place.compute_instance)}) {
    if (std::string number; is_present(path) && RE2::PartialMatch(read_file(path), minor_line, &number))
      files.push_back("/dev/nvidia-caps/nvidia-cap" + number);
  }
  return files;
}

/// The card itself, unless MIG has split it.
std::vector<CardReading> usable_parts(const Nvml& nvml, NvmlDevice device, const CardReading& whole) {
  unsigned is_split = 0;
  unsigned will_be_split = 0;
  if (!nvml.answers("nvmlDeviceGetMigMode", device, &is_split, &will_be_split) || is_split == 0) return {whole};
  unsigned count = 0;
  nvml.require("nvmlDeviceGetMaxMigDeviceCount", device, &count);
  std::vector<CardReading> parts;
  for (unsigned index = 0; index < count; ++index) {
    NvmlDevice instance = nullptr;
    const int code = nvml.call("nvmlDeviceGetMigDeviceHandleByIndex", device, index, &instance);
    if (code == nvml_not_found || code == nvml_no_permission) continue;
    nvml.check("nvmlDeviceGetMigDeviceHandleByIndex", code);
    auto& part = parts.emplace_back(whole);
    read_device(nvml, instance, part);
    part.card.parent_uuid = whole.card.uuid;
    const auto place = nvml.place_of_instance(instance);
    part.card.access_files = access_files_of(nvml, device, place);
    part.older_name = formatted("MIG-{}/{}/{}", whole.card.uuid, place.gpu_instance, place.compute_instance);
  }
  if (parts.empty()) throw std::runtime_error("MIG is on, but it has no instance");
  return parts;
}

std::vector<CardReading> read_cards(const Nvml& nvml) {
  unsigned count = 0;
  nvml.require("nvmlDeviceGetCount_v2", &count);
  std::vector<CardReading> readings;
  for (unsigned index = 0; index < count; ++index) {
    CardReading reading{.index = readings.empty() ? 0 : readings.back().index + 1};
    try {
      NvmlDevice device = nullptr;
      const int code = nvml.call("nvmlDeviceGetHandleByIndex_v2", index, &device);
      if (code == nvml_no_permission) continue;  // another job's card, which CUDA does not count either
      nvml.check("nvmlDeviceGetHandleByIndex_v2", code);
      read_card(nvml, device, reading);
      std::ranges::move(usable_parts(nvml, device, reading), std::back_inserter(readings));
    } catch (const std::runtime_error& error) {
      reading.problem = formatted("card {}: {}", index, error.what());
      readings.push_back(reading);
    }
  }
  return readings;
}

/// A card on the bus alone is one that its owner has not set up for CUDA, or has kept out of this container.
DriverReading without_library(const char* why) {
  return has_nvidia_device_file() ? failed_reading(formatted("there is a card, but {}", why), true) : DriverReading();
}

/// Of the libcuda that programs load, which may be cuda-compat's. The question needs no cuInit, and wakes no card.
std::string cuda_version_of_driver() {
  try {
    const DriverLibrary cuda("libcuda.so.1");
    if (int version = 0; cuda.is_installed() && cuda.call("cuDriverGetVersion", &version) == 0 && version > 0)
      return formatted("{}.{}", version / 1000, version % 1000 / 10);
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): the canary reports a damaged library
  }
  return {};
}

DriverReading read_started_driver(const Nvml& nvml) {
  DriverReading driver{
      DriverInfo{.version = nvml.text("nvmlSystemGetDriverVersion"), .cuda_version = cuda_version_of_driver()}};
  VisibleCards visible{read_cards(nvml)};
  if (const char* selection = std::getenv("CUDA_VISIBLE_DEVICES")) visible = visible_cards(visible.cards, selection);
  driver.names_unknown_card = visible.is_cut_short;

  Strings problems;
  for (const auto& reading : visible.cards) {
    if (reading.problem.empty()) {
      driver.info.cards.push_back(reading.card);
      driver.conditions[reading.card.uuid] = reading.condition;
    } else {
      problems.push_back(reading.problem);
    }
  }
  driver.info.problem = join(problems, "; ");
  driver.info.has_unread_card = !problems.empty();
  nvml.call("nvmlShutdown");
  return driver;
}

}  // namespace

ARCHGRID_JSON(CardUsers, rivals, has_bystanders)
ARCHGRID_JSON(CardCondition, users, uncorrected_ecc_errors)
ARCHGRID_JSON(DriverReading, info, conditions, names_unknown_card)

DriverReading read_driver_in_this_process() {
  bool has_reached_kernel = false;
  try {
    const Nvml nvml;
    if (!nvml.is_installed()) return without_library("libnvidia-ml.so.1 is not installed");
    const int code = nvml.call("nvmlInit_v2");
    if (code != nvml_success && nvml.is_toolkit_stub()) return without_library("libnvidia-ml.so.1 is a toolkit's stub");
    // The kernel's module loads only where there is a card.
    has_reached_kernel = code != nvml_driver_not_loaded && code != nvml_library_not_found && code != nvml_no_permission;
    nvml.check("nvmlInit_v2", code);
    return read_started_driver(nvml);
  } catch (const std::runtime_error& error) {
    return failed_reading(error.what(), has_reached_kernel || has_nvidia_device_file() || has_nvidia_card_on_bus());
  }
}

DriverReading failed_reading(const std::string& problem, bool has_card) {
  const char* selection = std::getenv("CUDA_VISIBLE_DEVICES");
  const bool lends_cards = selection == nullptr || !(trim(selection).empty() || trim(selection).starts_with('-'));
  return {DriverInfo{.problem = problem, .has_unread_card = has_card && lends_cards}};
}

}  // namespace archgrid
