#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "agent/inventory/container_runtime.hpp"
#include "agent/surroundings/local_image.hpp"

namespace archgrid {

struct ImagePull {
  ImageName name;
  InstalledRuntime runtime;
  Environment environment;
  bool is_anonymous = false;
  std::stop_token stop;
};

struct PulledImage {
  std::optional<LocalImage> image;  // with its digest and handle; after a failure, any copy that the host had
  std::string failure;
};

/// With Podman or Docker.
PulledImage pull_into_storage(const ImagePull& pull);

/// With Apptainer. Files that no cell has used for a month are removed from the folder.
PulledImage pull_into_file(const ImagePull& pull, const fs::path& folder);

}  // namespace archgrid
