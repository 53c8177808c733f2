// A stand-in for the NVIDIA driver's libcuda. The only kernel that it can run is the canary.

#include <cstdint>
#include <cstring>

#include "card_files.hpp"

namespace {

std::vector<std::uint32_t> card_memory;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): CUDA's own names
extern "C" {

int cuDriverGetVersion(int* version) {
  return std::ifstream(stand_in::variable("STAND_IN_DRIVER_FILE") + ".cuda") >> *version ? 0 : 1;
}

int cuInit(unsigned /*flags*/) { return 0; }
int cuDeviceGet(int* /*device*/, int /*ordinal*/) { return 0; }
int cuDevicePrimaryCtxRetain(void** /*context*/, int /*device*/) {
  stand_in::open_card(stand_in::variable("CUDA_VISIBLE_DEVICES"));
  return 0;
}
int cuCtxSetCurrent(void* /*context*/) { return 0; }
int cuCtxSynchronize() { return 0; }
int cuModuleLoadData(void** /*module*/, const void* /*image*/) { return 0; }
int cuModuleGetFunction(void** /*function*/, void* /*module*/, const char* /*name*/) { return 0; }

int cuGetErrorName(int code, const char** name) {
  *name = code == 719 ? "CUDA_ERROR_LAUNCH_FAILED" : nullptr;
  return *name == nullptr ? 1 : 0;
}

int cuMemAlloc_v2(std::uint64_t* /*address*/, std::size_t bytes) {
  card_memory.resize(bytes / sizeof card_memory[0]);
  return 0;
}

int cuLaunchKernel(void* /*function*/, unsigned /*grid_x*/, unsigned /*grid_y*/, unsigned /*grid_z*/,
                   unsigned /*block_x*/, unsigned /*block_y*/, unsigned /*block_z*/, unsigned /*shared_bytes*/,
                   void* /*stream*/, void** parameters, void** /*extra*/) {
  const auto factor = *static_cast<std::uint32_t*>(parameters[1]);
  const auto seed = *static_cast<std::uint32_t*>(parameters[2]);
  for (std::uint32_t index = 0; index < card_memory.size(); ++index) card_memory[index] = index * factor + seed;
  const auto behaviour = stand_in::card_lines(stand_in::variable("CUDA_VISIBLE_DEVICES"), "canary");
  if (behaviour.empty()) return 0;
  if (behaviour[0] != "wrong") return stand_in::act(behaviour[0]);
  card_memory.back() ^= 1;
  return 0;
}

int cuMemcpyDtoH_v2(void* host, std::uint64_t /*address*/, std::size_t bytes) {
  std::memcpy(host, card_memory.data(), bytes);
  return 0;
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
