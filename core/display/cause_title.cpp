#include "core/display/cause_title.hpp"

#include <stdexcept>

namespace archgrid {

const char* title_of(Cause cause) {
  switch (cause) {
    case Cause::arch_not_in_binary: return "The build has no code for this card";
    case Cause::arch_unknown_to_toolkit: return "The toolkit does not know this card";
    case Cause::arch_not_set: return "The build was given no architecture";
    case Cause::arch_feature_unsupported: return "The card lacks a feature that the code uses";
    case Cause::driver_too_old: return "The driver is too old";
    case Cause::driver_broken: return "The driver does not work";
    case Cause::no_device: return "No card was found";
    case Cause::host_compiler_unsupported: return "CUDA does not support this host compiler";
    case Cause::compiler_crashed: return "The compiler crashed";
    case Cause::toolkit_not_found: return "The build did not find CUDA";
    case Cause::toolkit_too_old: return "The code needs a newer CUDA";
    case Cause::toolkit_api_removed: return "The code uses something that CUDA has removed";
    case Cause::library_missing: return "A library is missing";
    case Cause::library_mismatch: return "Library versions do not match";
    case Cause::library_call_failed: return "A call to a CUDA library failed";
    case Cause::launch_resources: return "A kernel needs more than the card allows";
    case Cause::kernel_timeout: return "A kernel ran too long";
    case Cause::out_of_memory: return "The card ran out of memory";
    case Cause::illegal_memory_access: return "A kernel made an illegal memory access";
    case Cause::device_assert: return "An assertion failed in a kernel";
    case Cause::hardware_fault: return "The card has a hardware fault";
    case Cause::wrong_toolkit: return "The build used another toolkit";
    case Cause::wrong_compiler: return "The build used another compiler";
    case Cause::wrong_result: return "A test got a wrong result";
    case Cause::gpu_not_used: return "The tests did not use the card";
    case Cause::launch_lost: return "A kernel launch failed unnoticed";
  }
  throw std::logic_error("no such cause");
}

}  // namespace archgrid
