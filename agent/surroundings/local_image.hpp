#pragma once

#include <stop_token>
#include <string>

#include "agent/base/settings.hpp"
#include "core/base/files.hpp"
#include "core/model/image.hpp"
#include "core/model/states.hpp"
#include "process/process.hpp"

namespace archgrid {

/// An image that is on this machine. Its tag may move meanwhile, and it stays the same.
struct LocalImage {
  std::string name;
  std::string digest;
  ContainerRuntime runtime = ContainerRuntime::podman;
  fs::path program;
  std::string handle;  // the image's id, or Apptainer's file
  bool has_rootless_daemon = false;
  std::string warning;  // that it could not be pulled, and may be out of date
};

ARCHGRID_DECLARE_JSON(LocalImage);

struct ImageRequest {
  std::string name;
  std::string digest;  // for the tests of a build that has travelled: that of the build's image
  Trust trust = Trust::fork;
};

/// Pulls it. Trusted code gets the owner's credentials, and the host's own copy if the pull fails; other code gets only
/// what anyone can pull. Throws LackingHost.
LocalImage obtain_image(const AgentSettings& settings, const ImageRequest& request, const std::stop_token& stop);

/// What the runtime's own program sees: the agent's, without secrets, and without what would add to a container.
Environment runtime_environment(const StepPolicy& policy);

}  // namespace archgrid
