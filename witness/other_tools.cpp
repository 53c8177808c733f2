#include "witness/other_tools.hpp"

#include <execinfo.h>
#include <pthread.h>

#include <algorithm>

#include "witness/journal.hpp"
#include "witness/patching.hpp"

namespace archgrid::witness {
namespace {

constexpr std::array taken_functions{"cuptiSubscribe", "cuptiSubscribe_v2", "cuptiFinalize"};
std::array<Detour, taken_functions.size()> detours;
pthread_once_t first_use = PTHREAD_ONCE_INIT;
void (*on_first_use)() = nullptr;

void give_up_cupti() {
  for (auto& detour : detours) detour.undo();
  on_first_use();
}

/// None of those functions has more than four arguments.
template <std::size_t Index>
int take_call(void* first, void* second, void* third, void* fourth) {
  pthread_once(&first_use, give_up_cupti);
  return detours[Index].call_original(first, second, third, fourth);
}

/// The first of the driver's tables that CUPTI asks for, and that only tools do. It gives away a static CUPTI too.
constexpr journal::Uuid table_for_tools{0x2C, 0x8E, 0x0A, 0xD8, 0x07, 0x10, 0xAB, 0x4E,
                                        0x90, 0xDD, 0x54, 0x71, 0x9F, 0xE5, 0xF7, 0x4B};

int (*real_get_export_table)(const void**, const journal::Uuid*) = nullptr;

int get_export_table(const void** table, const journal::Uuid* id) {
  if (id != nullptr && *id == table_for_tools) journal_header().was_in_the_way = 1;
  return real_get_export_table(table, id);
}

}  // namespace

bool is_called_by_cupti() {
  std::array<void*, 32> frames{};
  const int count = backtrace(frames.data(), frames.size());
  return std::any_of(frames.begin(), frames.begin() + count, is_cupti_code);
}

bool notice_use_of(const Library& cupti, void (*make_way)()) {
  constexpr std::array replacements{take_call<0>, take_call<1>, take_call<2>};
  on_first_use = make_way;
  for (std::size_t index = 0; index < detours.size(); ++index) {
    void* function = dlsym(cupti.handle, taken_functions[index]);
    if (function != nullptr && !detours[index].start(function, reinterpret_cast<void*>(replacements[index])))
      return false;
  }
  return true;
}

/// CUPTI looks this function up at its first use, and not before.
void notice_other_copies() {
  void* function = dlsym(driver.handle, "cuGetExportTable");
  real_get_export_table = reinterpret_cast<decltype(real_get_export_table)>(function);
  redirect_symbol(function, reinterpret_cast<void*>(get_export_table));
}

bool uses_other_api() {
  return find_loaded_library({"libnvidia-opencl.", "libnvoptix.", "libGLX_nvidia.", "libEGL_nvidia.", "libnvcuvid.",
                              "libnvidia-encode."}) != nullptr;
}

}  // namespace archgrid::witness
