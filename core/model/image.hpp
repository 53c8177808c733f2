#pragma once

#include <string>
#include <string_view>

#include "core/base/json_fwd.hpp"
#include "core/base/names.hpp"
#include "core/base/strings.hpp"

namespace archgrid {

ARCHGRID_ENUM(ContainerRuntime, podman, docker, apptainer);

/// The name of a container image in a registry. It can be nothing else: no file, transport or option.
struct ImageName {
  std::string registry;
  std::string path;
  std::string tag;     // empty with a digest, which alone decides
  std::string digest;  // "sha256:…"

  /// By Docker's rules, so "ubuntu" is "docker.io/library/ubuntu:latest". Throws InputError.
  static ImageName parse(std::string_view text);

  /// Podman's name for what was built on the host.
  bool is_local() const { return registry == "localhost"; }
  std::string repository() const { return registry + "/" + path; }
  std::string text() const { return repository() + (digest.empty() ? ":" + tag : "@" + digest); }
};

/// The value of `image` for steps that run on the host.
inline constexpr std::string_view no_image = "none";

/// The form REGISTRY/REST of a registry, an image with or without its tag, or a pattern of those. Throws InputError.
std::string normalise_image_pattern(std::string_view pattern);

/// The patterns are normalised. A `*` in a registry's name never reaches into the path.
bool is_image_allowed(const ImageName& image, const Strings& patterns);

/// The image in which a phase really ran.
struct UsedImage {
  std::string name;
  std::string digest;  // the registry's; that of the local copy if no registry has told one
  ContainerRuntime runtime = ContainerRuntime::podman;
  std::string system;        // as its /etc/os-release says
  bool has_toolkit = false;  // or else the toolkit, if any, was the host's
};

ARCHGRID_DECLARE_JSON(UsedImage);

}  // namespace archgrid
