#include "agent/surroundings/local_image.hpp"

#include <re2/re2.h>

#include "agent/base/host_lack.hpp"
#include "agent/inventory/container_runtime.hpp"
#include "agent/surroundings/image_pull.hpp"
#include "core/base/format.hpp"
#include "core/base/json.hpp"

namespace archgrid {

ARCHGRID_JSON(LocalImage, name, digest, runtime, program, handle, has_rootless_daemon, warning)

LocalImage obtain_image(const AgentSettings& settings, const ImageRequest& request, const std::stop_token& stop) {
  auto name = ImageName::parse(request.name);
  if (!request.digest.empty()) name = ImageName::parse(name.repository() + "@" + request.digest);
  const auto runtime = find_container_runtime(settings.images);
  if (!runtime) throw LackingHost({.reason = settings.name + " has no Podman, Docker or Apptainer"});
  const ImagePull pull{name, *runtime, runtime_environment(settings.steps), request.trust != Trust::trusted, stop};
  auto [image, failure] = runtime->kind == ContainerRuntime::apptainer ? pull_into_file(pull, settings.images.folder)
                                                                       : pull_into_storage(pull);
  if (stop.stop_requested()) throw std::runtime_error("stopped while pulling " + name.text());
  const auto problem = formatted("{} cannot pull {}: {}", settings.name, name.text(), failure);
  if (!image || (pull.is_anonymous && !failure.empty())) {
    throw LackingHost({.reason = problem,
                       .advice = pull.is_anonymous
                                     ? "Check the image's name. Code that is not trusted gets only public images."
                                     : "Check the image's name, and that the agent's user can pull it."});
  }
  image->name = request.name;
  image->runtime = runtime->kind;
  image->program = runtime->program;
  if (!failure.empty() && name.digest.empty() && !name.is_local())
    image->warning = "the host's own copy of the image is used, as " + problem;
  return *image;
}

Environment runtime_environment(const StepPolicy& policy) {
  static const RE2 adds_to_container(
      R"((APPTAINER|SINGULARITY)(ENV_.*|_(BIND|BINDPATH|MOUNT|OVERLAY|OVERLAYIMAGE|CONTAINLIBS|HOME|NV|NVCCLI)))");
  auto environment = inherited_environment();
  std::erase_if(environment, [&](const auto& variable) {
    return policy.secrets.contains(variable.first) || RE2::FullMatch(variable.first, adds_to_container);
  });
  return environment;
}

}  // namespace archgrid
