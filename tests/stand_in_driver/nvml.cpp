// A stand-in for the NVIDIA driver's management library. Each initialisation reads the file that
// STAND_IN_DRIVER_FILE names: a line "VERSION BEHAVIOUR", then a line "UUID CAPABILITY BEHAVIOUR" for each card.
// card_files.hpp has the behaviours, and the rest of a card's state.

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <list>
#include <sstream>
#include <utility>

#include "card_files.hpp"

namespace {

using stand_in::act;
using stand_in::card_file;
using stand_in::card_lines;

constexpr int success = 0;
constexpr int invalid_argument = 2;
constexpr int not_supported = 3;
constexpr int not_found = 6;
constexpr int insufficient_size = 7;
constexpr int driver_not_loaded = 9;
constexpr int timeout = 10;
constexpr int gpu_is_lost = 15;
constexpr unsigned no_instance = 0xFFFFFFFF;

struct Device {
  std::string uuid;
  int capability = 0;
  std::string behaviour;
  Device* parent = nullptr;
  unsigned instance = no_instance;
  unsigned compute_instance = 0;
  std::list<Device> instances;
  bool is_watched = false;
  std::size_t seen_xids = 0;
  std::size_t seen_processes = 0;
};

struct Event {
  Device* device;
  std::uint64_t type;
  std::uint64_t xid;
  unsigned gpu_instance;
  unsigned compute_instance;
};

struct Process {
  unsigned id;
  std::uint64_t memory_bytes;
  std::uint64_t instances;
};

struct Memory {
  std::uint64_t total;
  std::uint64_t free;
  std::uint64_t used;
};

std::string driver_version;
std::vector<Device> devices;

int copy_text(const std::string& text, char* buffer, unsigned size) {
  if (text.size() >= size) return insufficient_size;
  buffer[text.copy(buffer, size)] = '\0';
  return success;
}

struct Other {
  unsigned id = 0;
  std::string lists;
  std::string name;
};

std::vector<Other> others_on(const Device& device) {
  std::vector<Other> others;
  auto file = card_file(device.uuid, "others");
  for (Other other; file >> other.id >> other.lists >> other.name;) others.push_back(other);
  return others;
}

std::vector<Process> others_in_list(const Device& device, char list) {
  std::vector<Process> listed;
  for (const auto& other : others_on(device)) {
    if (other.lists.find(list) != std::string::npos) listed.push_back({other.id});
  }
  return listed;
}

int copy_processes(const std::vector<Process>& listed, unsigned* count, Process* processes) {
  if (std::exchange(*count, listed.size()) < listed.size()) return insufficient_size;
  std::ranges::copy(listed, processes);
  return success;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): NVML's own names
extern "C" {

int nvmlInit_v2() {
  // The toolkit's stub library writes here too, and callers must bear it.
  static_cast<void>(std::puts("This is archgrid's stand-in driver."));
  std::ifstream file(stand_in::variable("STAND_IN_DRIVER_FILE"));
  std::string behaviour;
  if (!(file >> driver_version >> behaviour)) return driver_not_loaded;
  devices.clear();
  for (Device device; file >> device.uuid >> device.capability >> device.behaviour;) devices.push_back(device);
  for (auto& device : devices) {
    device.seen_processes = card_lines(device.uuid, "processes").size();
    for (const auto& text : card_lines(device.uuid, "instances")) {
      Device instance{"", device.capability, "0", &device, static_cast<unsigned>(device.instances.size())};
      std::istringstream(text) >> instance.uuid >> instance.instance >> instance.compute_instance;
      device.instances.push_back(instance);
    }
  }
  return act(behaviour);
}

int nvmlShutdown() { return success; }

const char* nvmlErrorString(int code) {
  switch (code) {
    case driver_not_loaded: return "Driver Not Loaded";
    case gpu_is_lost: return "GPU is lost";
    case 18: return "Driver/library version mismatch";
    default: return "Unknown Error";
  }
}

int nvmlSystemGetDriverVersion(char* buffer, unsigned size) { return copy_text(driver_version, buffer, size); }

int nvmlDeviceGetCount_v2(unsigned* count) {
  *count = devices.size();
  return success;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, Device** device) {
  if (index >= devices.size()) return invalid_argument;
  *device = &devices[index];
  return act(devices[index].behaviour);
}

int nvmlDeviceGetUUID(Device* device, char* buffer, unsigned size) { return copy_text(device->uuid, buffer, size); }

int nvmlDeviceGetName(Device* device, char* buffer, unsigned size) {
  return copy_text("Stand-in GPU " + std::to_string(device->capability), buffer, size);
}

int nvmlDeviceGetCudaComputeCapability(Device* device, int* major, int* minor) {
  *major = device->capability / 10;
  *minor = device->capability % 10;
  return success;
}

int nvmlDeviceGetMinorNumber(Device* device, unsigned* number) {
  *number = static_cast<unsigned>(device - devices.data());
  return success;
}

int nvmlDeviceGetMemoryInfo(Device* device, Memory* memory) {
  if (card_file(device->uuid, "lost")) return gpu_is_lost;
  constexpr auto total = std::uint64_t{80} << 30;
  *memory = {total, total, 0};
  return success;
}

int nvmlDeviceGetHandleByUUID(const char* uuid, Device** found) {
  *found = nullptr;
  for (auto& device : devices) {
    if (device.uuid == uuid) *found = &device;
    for (auto& instance : device.instances) {
      if (instance.uuid == uuid) *found = &instance;
    }
  }
  return *found == nullptr ? not_found : success;
}

int nvmlDeviceGetTotalEccErrors(Device* device, int /*kind*/, int /*period*/, std::uint64_t* count) {
  return card_file(device->uuid, "ecc") >> *count ? success : not_supported;
}

/// A real process shows for a tenth of a second. Here, one that has ended since the last call still shows once.
int nvmlDeviceGetComputeRunningProcesses_v3(Device* device, unsigned* count, Process* processes) {
  auto listed = others_in_list(*device, 'C');
  if (card_file(device->uuid, "in-use")) listed.push_back({1});
  const auto ids = card_lines(device->uuid, "processes");
  for (std::size_t index = 0; index < ids.size() && stand_in::variable("STAND_IN_HIDES_PROCESSES").empty(); ++index) {
    const int id = std::stoi(ids[index]);
    if (id == getpid() || (*count > 0 && index >= device->seen_processes))
      listed.push_back({static_cast<unsigned>(id)});
  }
  device->seen_processes = ids.size();
  return copy_processes(listed, count, processes);
}

int nvmlDeviceGetGraphicsRunningProcesses_v3(Device* device, unsigned* count, Process* processes) {
  return copy_processes(others_in_list(*device, 'G'), count, processes);
}

int nvmlDeviceGetMPSComputeRunningProcesses_v3(Device* device, unsigned* count, Process* processes) {
  return copy_processes(others_in_list(*device, 'M'), count, processes);
}

int nvmlSystemGetProcessName(unsigned id, char* buffer, unsigned size) {
  for (const auto& device : devices) {
    for (const auto& other : others_on(device)) {
      if (other.id == id) return copy_text(other.name, buffer, size);
    }
  }
  return not_found;
}

int nvmlDeviceGetMigMode(Device* device, unsigned* current, unsigned* pending) {
  *current = *pending = device->instances.empty() ? 0 : 1;
  return success;
}

int nvmlDeviceGetMaxMigDeviceCount(Device* /*device*/, unsigned* count) {
  *count = 7;
  return success;
}

int nvmlDeviceGetMigDeviceHandleByIndex(Device* device, unsigned index, Device** instance) {
  if (index >= device->instances.size()) return not_found;
  *instance = &*std::next(device->instances.begin(), index);
  return success;
}

int nvmlDeviceGetDeviceHandleFromMigDeviceHandle(Device* instance, Device** device) {
  *device = instance->parent;
  return success;
}

int nvmlDeviceGetGpuInstanceId(Device* instance, unsigned* id) {
  *id = instance->instance;
  return success;
}

int nvmlDeviceGetComputeInstanceId(Device* instance, unsigned* id) {
  *id = instance->compute_instance;
  return success;
}

int nvmlEventSetCreate(void** set) {
  *set = &devices;
  return success;
}

int nvmlDeviceRegisterEvents(Device* device, std::uint64_t /*types*/, void* /*set*/) {
  device->is_watched = true;
  device->seen_xids = card_lines(device->uuid, "xids").size();
  return success;
}

int nvmlEventSetWait_v2(void* /*set*/, Event* event, unsigned wait_ms) {
  constexpr std::uint64_t xid_event = 8;
  for (auto& device : devices) {
    const auto lines = card_lines(device.uuid, "xids");
    if (!device.is_watched || lines.size() <= device.seen_xids) continue;
    *event = {&device, xid_event, 0, no_instance, no_instance};
    std::istringstream(lines[device.seen_xids++]) >> event->xid >> event->gpu_instance >> event->compute_instance;
    return success;
  }
  usleep(wait_ms * 1000);
  return timeout;
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
