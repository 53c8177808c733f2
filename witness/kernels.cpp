#include "witness/kernels.hpp"

#include <algorithm>

#include "witness/cards.hpp"
#include "witness/journal.hpp"
#include "witness/libraries.hpp"
#include "witness/running_test.hpp"
#include "witness/table.hpp"

namespace archgrid::witness {
namespace {

// By name, as the driver gives a handle out again once its module is unloaded.
Table<journal::Kernel*> kernels;
bool has_begun_capture = false;

/// A launch names either a function or a library's kernel.
std::uint32_t attribute_of(Handle function, Attribute attribute) {
  int value = 0;
  int device = 0;
  if (driver.call("cuFuncGetAttribute", &value, attribute, function) == cuda_success) return value;
  driver.call("cuCtxGetDevice", &device);
  return driver.call("cuKernelGetAttribute", &value, attribute, function, device) == cuda_success ? value : 0;
}

journal::Kernel* find_or_add_kernel(const journal::Card& card, std::string_view symbol, const DriverLaunch& launch) {
  auto* known = kernels.find_or_add(key_of(symbol, key_of(&card)));
  if (known == nullptr) return nullptr;
  if (*known != nullptr) return *known;
  const journal::Kernel kernel{.card = card.uuid,
                               .smallest = launch.shape,
                               .largest = launch.shape,
                               .registers = attribute_of(launch.function, Attribute::registers),
                               .static_shared_bytes = attribute_of(launch.function, Attribute::static_shared_bytes)};
  return *known = add_entry(kernel, symbol);
}

}  // namespace

journal::Kernel* kernel_entry(const Call& call, const char* symbol, const DriverLaunch& launch) {
  const auto* card = card_of(call);
  auto* kernel = card == nullptr || symbol == nullptr ? nullptr : find_or_add_kernel(*card, symbol, launch);
  if (kernel == nullptr) {
    note_gap(journal::Gap::hidden_launches);
    return nullptr;
  }
  const auto threads = thread_count(launch.shape);
  if (threads < thread_count(kernel->smallest)) kernel->smallest = launch.shape;
  if (threads > thread_count(kernel->largest)) kernel->largest = launch.shape;
  kernel->dynamic_shared_bytes = std::max<std::uint64_t>(kernel->dynamic_shared_bytes, launch.shared_bytes);
  return kernel;
}

void count_launches(journal::Kernel& kernel, std::uint64_t launches) {
  kernel.launches += launches;
  kernel.last_launch_ns = now_ns();
  credit_running_test(launches);
}

bool is_captured(const Call& call, Handle stream) {
  if (!has_begun_capture) return false;
  constexpr std::uintptr_t legacy_stream = 1;
  constexpr std::uintptr_t stream_of_thread = 2;
  auto number = reinterpret_cast<std::uintptr_t>(stream);
  if (number == 0) number = std::string_view(call.function).ends_with("_ptsz") ? stream_of_thread : legacy_stream;
  if (number == legacy_stream) return false;
  static const auto is_capturing =
      reinterpret_cast<int (*)(std::uintptr_t, int*)>(dlsym(driver.handle, "cuStreamIsCapturing"));
  int status = 0;
  return is_capturing(number, &status) == cuda_success && status != 0;
}

void note_capture(const Call& /*call*/) { has_begun_capture = true; }

void note_launch(const Call& call, const DriverLaunch& launch) {
  if (is_captured(call, launch.stream)) return;
  if (auto* kernel = kernel_entry(call, call.symbol, launch)) count_launches(*kernel, 1);
}

}  // namespace archgrid::witness
