#pragma once

#include <dlfcn.h>
#include <stdexcept>
#include <string>
#include "core/base/format.hpp"
#include "core/base/strings.hpp"

namespace archgrid {

/// A library of the NVIDIA driver's. A broken driver can hang or crash the process, so only children load one.
class DriverLibrary {
 public:
  /// Throws if there is one that cannot be loaded.
  explicit DriverLibrary(std::string name);

  bool is_installed() const { return handle_ != nullptr; }
  bool is_toolkit_stub() const;
  bool has(const char* function) const { return dlsym(handle_, function) != nullptr; }

  /// The arguments' types must be exactly those that NVIDIA declares.
  template <typename Result = int, typename... Arguments>
  Result call(const char* name, Arguments... arguments) const {
    void* function = dlsym(handle_, name);
    if (function == nullptr) throw std::runtime_error(formatted("the driver's {} lacks {}", name_, name));
    return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
  }

 private:
  std::string name_;
  void* handle_ = nullptr;
};

/// Where containers and WSL put the driver's libraries, often without telling the loader. Only those that exist.
Strings unlisted_driver_folders();

}  // namespace archgrid
