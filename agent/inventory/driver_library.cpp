#include "agent/inventory/driver_library.hpp"

#include <link.h>
#include "agent/inventory/host_environment.hpp"

namespace archgrid {

DriverLibrary::DriverLibrary(std::string name) : name_(std::move(name)) {
  Strings paths{name_};
  for (const auto& folder : unlisted_driver_folders()) paths.push_back(fs::path(folder) / name_);
  std::string failure;
  for (const auto& path : paths) {
    handle_ = dlopen(path.c_str(), RTLD_LAZY);
    if (handle_ != nullptr) return;
    // Only the message tells a missing library from a damaged one.
    const std::string message = dlerror();
    if (!message.starts_with(path + ": cannot open shared object file")) failure = message;
  }
  if (!failure.empty()) throw std::runtime_error(failure);
}

/// Its error code is that of a real library whose kernel module is not loaded, so the file has to tell.
bool DriverLibrary::is_toolkit_stub() const {
  const link_map* loaded = nullptr;
  if (dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&loaded)) != 0) return false;
  const auto file = resolved(loaded->l_name);
  return file.parent_path().filename() == "stubs" || read_file(file).find("is a stub library") != std::string::npos;
}

Strings unlisted_driver_folders() {
  Strings folders{"/usr/local/nvidia/lib64", "/usr/lib/wsl/lib"};
  std::erase_if(folders, [](const std::string& folder) { return !is_present(folder); });
  return folders;
}

}  // namespace archgrid
