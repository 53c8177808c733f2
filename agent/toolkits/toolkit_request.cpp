#include "agent/toolkits/toolkit_request.hpp"

#include <re2/re2.h>

#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "core/base/version.hpp"
#include "core/cuda/knowledge.hpp"
#include "core/placement/host_match.hpp"

namespace archgrid {
namespace {

std::string release_for(const std::string& version) {
  if (version == "13") return "13.0";  // the release that every 580 driver runs fully
  static const RE2 numbers(R"(([1-9]\d\.(?:0|[1-9]\d?))(?:\.\d{1,3})?)");
  std::string release;
  if (!RE2::FullMatch(version, numbers, &release)) {
    throw InputError(
        formatted("'{}' is not a toolkit to install; give 12.8, 13 or another major.minor", shortened(version, 40)));
  }
  if (compare_versions(release, oldest_installable_toolkit) < 0) {
    throw InputError(formatted(
        "conda-forge has no compiler before CUDA 12.0; install {} from NVIDIA and name it in ARCHGRID_TOOLKITS",
        version));
  }
  if (find_toolkit_release(release) == nullptr && !is_past_known_toolkits(release))
    throw InputError(formatted("there is no CUDA {}", version));
  return release;
}

}  // namespace

ToolkitRequest ToolkitRequest::for_version(const std::string& version) {
  const auto release = release_for(version);
  // cuda-nvcc-impl, unlike cuda-nvcc, uses the host's GCC and brings no compiler of its own.
  std::string compiler = "cuda-nvcc-impl";
  if (const auto nvcc = nvcc_prefix_of(version); nvcc.size() > release.size()) compiler += "=" + nvcc;
  return {.version = version,
          .release = release,
          .packages = {"cuda-version=" + release, compiler, "cuda-cudart-dev", "cuda-cudart-static", "cuda-cuobjdump",
                       "libcublas-dev", "libcusolver-dev", "libcusparse-dev", "libcufft-dev", "libcurand-dev",
                       "cuda-nvrtc-dev"},
          .libraries = math_libraries()};
}

bool ToolkitRequest::is_met_by(const Toolkit& toolkit) const {
  return toolkit_matches(toolkit.version, version) &&
         std::ranges::all_of(libraries, [&](const auto& name) { return contains(toolkit.libraries, name); });
}

const Toolkit* ToolkitRequest::first_match(const std::vector<Toolkit>& toolkits) const {
  const auto found = std::ranges::find_if(toolkits, [this](const Toolkit& toolkit) { return is_met_by(toolkit); });
  return found == toolkits.end() ? nullptr : &*found;
}

}  // namespace archgrid
