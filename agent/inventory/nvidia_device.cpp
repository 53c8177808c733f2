#include "agent/inventory/nvidia_device.hpp"

#include "agent/inventory/host_environment.hpp"

namespace archgrid {

bool has_nvidia_device_file() { return !paths_matching("/dev", "nvidia[0-9]*").empty(); }

bool has_nvidia_card_on_bus() {
  for (const auto& device : paths_matching("/sys/bus/pci/devices", "*")) {
    const auto has = [&](const char* file, const char* start) {
      return is_present(device / file) && read_file(device / file).starts_with(start);
    };
    // NVIDIA also makes bridges and sound devices, and a card that is given to a virtual machine is not this host's.
    if (has("vendor", "0x10de") && has("class", "0x03") && resolved(device / "driver").filename() != "vfio-pci")
      return true;
  }
  return false;
}

}  // namespace archgrid
