#include "agent/toolkits/toolkit_request.hpp"

#include <re2/re2.h>

#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "core/base/version.hpp"
#include "core/cuda/knowledge.hpp"

namespace archgrid {
namespace {

std::string release_for(const std::string& version) {
  if (version == "13") return "13.0";  // the release that every 580 driver runs fully
  static const RE2 release(R"([1-9]\d\.(0|[1-9]\d?))");
  if (!RE2::FullMatch(version, release)) {
    throw InputError(
        formatted("'{}' is not a toolkit to install; give 12.8, 13 or another major.minor", shortened(version, 40)));
  }
  if (compare_versions(version, "12.0") < 0) {
    throw InputError(formatted(
        "conda-forge has no compiler before CUDA 12.0; install {} from NVIDIA and name it in ARCHGRID_TOOLKITS",
        version));
  }
  // A release newer than the table may well exist.
  if (find_toolkit_release(version) == nullptr && compare_versions(version, toolkit_releases().back().version) < 0) {
    throw InputError(formatted("there is no CUDA {}", version));
  }
  return version;
}

}  // namespace

ToolkitRequest ToolkitRequest::for_version(const std::string& version) {
  const auto release = release_for(version);
  // cuda-nvcc-impl, unlike cuda-nvcc, uses the host's GCC and brings no compiler of its own.
  return {.version = version,
          .release = release,
          .packages = {"cuda-version=" + release, "cuda-nvcc-impl", "cuda-cudart-dev", "cuda-cudart-static",
                       "cuda-cuobjdump", "libcublas-dev", "libcusolver-dev", "libcusparse-dev", "libcufft-dev",
                       "libcurand-dev", "cuda-nvrtc-dev"},
          .libraries = math_libraries()};
}

bool ToolkitRequest::is_met_by(const Toolkit& toolkit) const {
  return version_starts_with(toolkit.version, version) &&
         std::ranges::all_of(libraries, [&](const auto& name) { return contains(toolkit.libraries, name); });
}

const Toolkit* ToolkitRequest::first_match(const std::vector<Toolkit>& toolkits) const {
  const auto found = std::ranges::find_if(toolkits, [this](const Toolkit& toolkit) { return is_met_by(toolkit); });
  return found == toolkits.end() ? nullptr : &*found;
}

}  // namespace archgrid
