// A stand-in for the NVIDIA driver's management library. Each initialisation reads the file that
// STAND_IN_DRIVER_FILE names: a line "VERSION BEHAVIOUR", then a line "UUID CAPABILITY BEHAVIOUR" for each card.
// A behaviour is the NVML code to return (0 works), "hang" or "crash".

#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

namespace {

constexpr int success = 0;
constexpr int invalid_argument = 2;
constexpr int insufficient_size = 7;
constexpr int driver_not_loaded = 9;

struct Device {
  std::string uuid;
  int capability = 0;
  std::string behaviour;
};

struct Memory {
  std::uint64_t total;
  std::uint64_t free;
  std::uint64_t used;
};

std::string driver_version;
std::vector<Device> devices;

int act(const std::string& behaviour) {
  while (behaviour == "hang") pause();
  if (behaviour == "crash") static_cast<void>(raise(SIGKILL));  // leaves no core file
  return std::stoi(behaviour);
}

int copy_text(const std::string& text, char* buffer, unsigned size) {
  if (text.size() >= size) return insufficient_size;
  buffer[text.copy(buffer, size)] = '\0';
  return success;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): NVML's own names
extern "C" {

int nvmlInit_v2() {
  // The toolkit's stub library writes here too, and callers must bear it.
  static_cast<void>(std::puts("This is archgrid's stand-in driver."));
  const char* path = std::getenv("STAND_IN_DRIVER_FILE");
  std::ifstream file(path == nullptr ? "" : path);
  std::string behaviour;
  if (!(file >> driver_version >> behaviour)) return driver_not_loaded;
  devices.clear();
  for (Device device; file >> device.uuid >> device.capability >> device.behaviour;) devices.push_back(device);
  return act(behaviour);
}

int nvmlShutdown() { return success; }

const char* nvmlErrorString(int code) {
  switch (code) {
    case driver_not_loaded: return "Driver Not Loaded";
    case 15: return "GPU is lost";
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

int nvmlDeviceGetMemoryInfo(Device* /*device*/, Memory* memory) {
  constexpr auto total = std::uint64_t{80} << 30;
  *memory = {total, total, 0};
  return success;
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
