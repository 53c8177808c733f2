#pragma once

#include <array>
#include "agent/inventory/driver_library.hpp"

namespace archgrid {

// The little of nvml.h that is needed; toolkits from wheels lack that header.
inline constexpr int nvml_success = 0;
inline constexpr int nvml_not_supported = 3;
inline constexpr int nvml_no_permission = 4;
inline constexpr int nvml_not_found = 6;
inline constexpr int nvml_driver_not_loaded = 9;
inline constexpr int nvml_timeout = 10;
inline constexpr int nvml_library_not_found = 12;
inline constexpr int nvml_gpu_is_lost = 15;
inline constexpr int nvml_reset_required = 16;

using NvmlDevice = void*;

/// Where a MIG instance lies in its card. Several compute instances may share one GPU instance.
struct MigPlace {
  unsigned gpu_instance = 0;
  unsigned compute_instance = 0;
};

class Nvml : public DriverLibrary {
 public:
  Nvml() : DriverLibrary("libnvidia-ml.so.1") {}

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

  MigPlace place_of_instance(NvmlDevice instance) const {
    MigPlace place;
    require("nvmlDeviceGetGpuInstanceId", instance, &place.gpu_instance);
    require("nvmlDeviceGetComputeInstanceId", instance, &place.compute_instance);
    return place;
  }

  /// For what some cards or drivers cannot tell.
  template <typename... Arguments>
  bool answers(const char* name, Arguments... arguments) const {
    return has(name) && call(name, arguments...) == nvml_success;
  }
};

}  // namespace archgrid
