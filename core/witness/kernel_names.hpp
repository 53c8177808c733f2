#pragma once

#include <string>
#include <string_view>

namespace archgrid {

/// Both leave out what differs between the cells of a run: anonymous namespaces, and those in which CUB and Thrust
/// state their release and targets.
struct KernelName {
  std::string name;    // "solver::scale<float>(float*, int)"
  std::string family;  // "solver::scale"
};

/// Without the prefix that separate compilation gives to a static kernel.
std::string_view mangled_part(std::string_view symbol);

/// `demangled` is empty for a C name, and for one that the demangler does not take.
KernelName name_kernel(std::string_view symbol, std::string demangled);

/// CUB and the device runtime add these to a program, whether or not it will ever launch them.
bool is_toolkit_helper(std::string_view symbol);

}  // namespace archgrid
