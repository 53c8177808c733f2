#include "agent/cards/canary.hpp"

#include <unistd.h>

#include <array>
#include <random>
#include "agent/inventory/card_users.hpp"
#include "agent/inventory/driver_library.hpp"
#include "agent/inventory/driver_probe.hpp"
#include "agent/inventory/host_environment.hpp"
#include "core/base/json.hpp"

namespace archgrid {
namespace {

constexpr unsigned blocks = 1024;
constexpr unsigned threads = 256;

/// values[i] = i * factor + seed. The target is old, so that every driver compiles it for every card.
constexpr auto kernel_ptx = R"(.version 6.0
.target sm_35
.address_size 64
.visible .entry canary(.param .u64 values, .param .u32 factor, .param .u32 seed) {
  .reg .u32 %block, %width, %index, %factor, %value;
  .reg .u64 %address;
  mov.u32 %block, %ctaid.x;
  mov.u32 %width, %ntid.x;
  mov.u32 %index, %tid.x;
  mad.lo.u32 %index, %block, %width, %index;
  ld.param.u32 %factor, [factor];
  ld.param.u32 %value, [seed];
  mad.lo.u32 %value, %index, %factor, %value;
  ld.param.u64 %address, [values];
  cvta.to.global.u64 %address, %address;
  mad.wide.u32 %address, %index, 4, %address;
  st.global.u32 [%address], %value;
  ret;
}
)";

class CudaError : public std::runtime_error {
 public:
  CudaError(int code, const std::string& message) : std::runtime_error(message), code_(code) {}

  /// Empty unless the error is one of the host's set-up.
  std::string mending_command() const {
    constexpr int stub_library = 34;
    constexpr int system_not_ready = 802;
    constexpr int driver_mismatch = 803;
    constexpr int compat_not_supported = 804;
    constexpr int last_mps_error = 809;
    if (code_ == system_not_ready) return "sudo systemctl start nvidia-fabricmanager";
    if (code_ == driver_mismatch) return "sudo reboot";
    if (code_ == stub_library || code_ == compat_not_supported)
      return R"sh(export LD_LIBRARY_PATH="$(tr : '\n' <<<"$LD_LIBRARY_PATH" | grep -vE 'compat|stubs' | paste -sd:)")sh";
    if (code_ > compat_not_supported && code_ <= last_mps_error) return "echo quit | sudo nvidia-cuda-mps-control";
    return {};
  }

  CanaryState state() const {
    if (!mending_command().empty()) return CanaryState::not_set_up;
    constexpr int out_of_memory = 2;
    constexpr int device_unavailable = 46;
    constexpr int jit_compiler_not_found = 221;
    if (code_ == out_of_memory || code_ == device_unavailable) return CanaryState::busy;
    return code_ == jit_compiler_not_found ? CanaryState::impossible : CanaryState::failed;
  }

 private:
  int code_;
};

template <typename... Arguments>
void require(const DriverLibrary& cuda, const char* name, Arguments... arguments) {
  const int code = cuda.call(name, arguments...);
  if (code == 0) return;
  const char* meaning = nullptr;
  cuda.call("cuGetErrorName", code, &meaning);
  throw CudaError(code, formatted("{} gave {} ({})", name, meaning == nullptr ? "an error" : meaning, code));
}

std::vector<std::uint32_t> run_kernel(const DriverLibrary& cuda, std::uint32_t factor, std::uint32_t seed) {
  int device = 0;
  void* context = nullptr;
  void* module = nullptr;
  void* kernel = nullptr;
  require(cuda, "cuInit", 0U);
  require(cuda, "cuDeviceGet", &device, 0);
  require(cuda, "cuDevicePrimaryCtxRetain", &context, device);
  require(cuda, "cuCtxSetCurrent", context);
  require(cuda, "cuModuleLoadData", &module, static_cast<const void*>(kernel_ptx));
  require(cuda, "cuModuleGetFunction", &kernel, module, "canary");

  std::vector<std::uint32_t> values(std::size_t{blocks} * threads);
  const std::size_t bytes = values.size() * sizeof values[0];
  std::uint64_t on_card = 0;
  require(cuda, "cuMemAlloc_v2", &on_card, bytes);
  std::array<void*, 3> parameters{&on_card, &factor, &seed};
  require(cuda, "cuLaunchKernel", kernel, blocks, 1U, 1U, threads, 1U, 1U, 0U, static_cast<void*>(nullptr),
          parameters.data(), static_cast<void**>(nullptr));
  require(cuda, "cuCtxSynchronize");
  require(cuda, "cuMemcpyDtoH_v2", static_cast<void*>(values.data()), on_card, bytes);
  return values;
}

/// MPS, WSL and containers can hide a process, or show it under another's id.
bool is_listed_on(const std::string& uuid) {
  const Nvml nvml;
  NvmlDevice card = nullptr;
  return nvml.is_installed() && nvml.answers("nvmlInit_v2") &&
         nvml.answers("nvmlDeviceGetHandleByUUID", uuid.c_str(), &card) &&
         processes_on(nvml, card).value_or(ProcessIds()).contains(getpid());
}

}  // namespace

ARCHGRID_JSON(CanaryResult, state, reason, was_listed, command)

CanaryResult run_canary(const std::string& uuid, const std::stop_token& stop) {
  auto command = driver_child({"canary"});
  command.environment["CUDA_VISIBLE_DEVICES"] = uuid;
  command.environment["CUDA_CACHE_DISABLE"] = "1";
  command.environment.erase("CUDA_DISABLE_PTX_JIT");
  const auto child = capture_process(command, stop);
  if (stop.stop_requested()) throw std::runtime_error("stopped while proving a card");
  return child.outcome.succeeded() ? decode<CanaryResult>(child.output)
                                   : CanaryResult{CanaryState::failed, "it " + describe_failure(child)};
}

CanaryResult run_canary_in_this_process() {
  try {
    const DriverLibrary cuda("libcuda.so.1");
    if (!cuda.is_installed()) return {CanaryState::failed, "the driver's libcuda.so.1 is missing"};
    // New each time, so that what an earlier canary left in memory cannot pass.
    std::random_device random;
    const std::uint32_t factor = random() | 1;
    const std::uint32_t seed = random();
    const auto values = run_kernel(cuda, factor, seed);
    std::int64_t wrong = 0;
    for (std::uint32_t index = 0; index < values.size(); ++index)
      wrong += values[index] == index * factor + seed ? 0 : 1;
    if (wrong > 0) return {CanaryState::failed, formatted("it computed {} of {} values wrongly", wrong, values.size())};
    return {.state = CanaryState::passed, .was_listed = is_listed_on(environment_value("CUDA_VISIBLE_DEVICES"))};
  } catch (const CudaError& error) {
    return {.state = error.state(), .reason = error.what(), .command = error.mending_command()};
  } catch (const std::runtime_error& error) {
    return {CanaryState::failed, error.what()};
  }
}

}  // namespace archgrid
