#pragma once

#include <optional>

#include "agent/base/settings.hpp"
#include "core/base/files.hpp"
#include "core/model/image.hpp"

namespace archgrid {

struct InstalledRuntime {
  ContainerRuntime kind = ContainerRuntime::podman;
  fs::path program;
};

std::optional<InstalledRuntime> find_container_runtime(const ImagePolicy& policy);

}  // namespace archgrid
