#include "agent/inventory/toolkit_layout.hpp"

#include <re2/re2.h>
#include <array>

#include "agent/inventory/cuquantum_search.hpp"
#include "agent/inventory/host_environment.hpp"
#include "agent/inventory/platform.hpp"
#include "agent/inventory/toolkit_places.hpp"
#include "core/base/format.hpp"
#include "core/cuda/knowledge.hpp"

namespace archgrid {
namespace {

struct Library {
  const char* name;
  const char* header;
  const char* file_stem;
  bool packaged_apart = false;  // system packages put it in /usr, not in the toolkit
};

constexpr std::array<Library, 10> known_libraries{{
    {"cublas", "cublas_v2.h", "cublas"},
    {"cusolver", "cusolverDn.h", "cusolver"},
    {"cusparse", "cusparse.h", "cusparse"},
    {"cufft", "cufft.h", "cufft"},
    {"curand", "curand.h", "curand"},
    {"nvrtc", "nvrtc.h", "nvrtc"},
    {"nvjitlink", "nvJitLink.h", "nvJitLink"},
    {"npp", "npp.h", "nppc"},
    {"nccl", "nccl.h", "nccl", true},
    {"cudnn", "cudnn.h", "cudnn", true},
}};

std::string host_targets() {
  return own_platform().cpu == Cpu::aarch64 ? "targets/{sbsa,aarch64}-linux" : "targets/x86_64-linux";
}

std::string system_library_folders() {
  return formatted("{{lib/{}-linux-gnu,lib64,lib}}", own_platform().cpu == Cpu::aarch64 ? "aarch64" : "x86_64");
}

bool is_system_prefix(const fs::path& prefix) { return prefix == "/usr"; }

/// Folders with `include` and `lib` below them that belong to the toolkit, its own first.
Paths prefixes_of(const fs::path& root) {
  auto prefixes = paths_matching(root, host_targets());
  prefixes.push_back(root);
  const auto parent = root.parent_path();
  Paths companions;
  if (parent.filename() == "nvidia") {  // wheels
    companions = paths_matching(parent.parent_path(), "{nvidia/cudnn,nvidia/nccl,cutensor,cuquantum}");
  } else if (parent.filename() == "cuda") {  // the HPC SDK
    const auto release = root.filename().string();
    companions = paths_matching(parent.parent_path(), formatted("{{math_libs/{0},comm_libs/{0}/nccl}}", release));
  }
  prefixes.insert(prefixes.end(), companions.begin(), companions.end());
  return prefixes;
}

/// Empty if the prefix lacks the shared library. Wheels have only versioned names.
fs::path folder_with(const fs::path& prefix, const char* file_stem) {
  const auto folders = is_system_prefix(prefix) ? system_library_folders() : "{lib64,lib}";
  const auto files = paths_matching(prefix, formatted("{}/lib{}.so{{,.[0-9]*}}", folders, file_stem));
  return files.empty() ? fs::path() : resolved(files.front().parent_path());
}

Strings libraries_in(const fs::path& root) {
  const bool is_system_wide = root.parent_path() == "/usr/local" || root.parent_path() == "/opt";
  const auto own_prefixes = prefixes_of(root);
  Strings names;
  for (const auto& library : known_libraries) {
    auto prefixes = own_prefixes;
    if (library.packaged_apart && is_system_wide) prefixes.emplace_back("/usr");
    bool has_header = false;
    bool has_file = false;
    for (const auto& prefix : prefixes) {
      has_header = has_header || is_present(prefix / "include" / library.header);
      has_file = has_file || !folder_with(prefix, library.file_stem).empty();
    }
    if (has_header && has_file) names.emplace_back(library.name);
  }
  if (is_present(root / "bin/compute-sanitizer")) names.emplace_back("compute-sanitizer");
  return names;
}

Strings library_folders_in(const fs::path& root) {
  // A conda prefix's lib/ would put its libstdc++ and libcurl before the host's, for cmake and git too.
  const bool avoid_root = is_present(root / "conda-meta") && !paths_matching(root, host_targets()).empty();
  Strings folders;
  for (const auto& prefix : prefixes_of(root)) {
    if (is_system_prefix(prefix) || (prefix == root && avoid_root)) continue;
    const auto add_folder_with = [&](const char* file_stem) {
      const std::string folder = folder_with(prefix, file_stem);
      if (!folder.empty() && !contains(folders, folder)) folders.push_back(folder);
    };
    add_folder_with("cudart");
    for (const auto& library : known_libraries) add_folder_with(library.file_stem);
  }
  return folders;
}

std::string cupti_of(const fs::path& root, const std::string& version) {
  auto prefixes = prefixes_of(root);
  prefixes.push_back(root / "extras/CUPTI");
  if (const auto installed = own_cupti_folder(version); !is_present(incomplete_marker(installed)))
    prefixes.push_back(installed);
  for (const auto& prefix : prefixes) {
    const auto files = paths_matching(folder_with(prefix, "cupti"), "libcupti.so{,.[0-9]*}");
    if (!files.empty()) return resolved(files.front());
  }
  return {};
}

}  // namespace

Toolkit describe_toolkit(const NvccAnswers& nvcc, const std::string& origin) {
  const auto compiler = resolved(nvcc.compiler);
  auto root = compiler.parent_path().parent_path();
  if (root == "/usr/lib/nvidia-cuda-toolkit") root = "/usr";  // Debian spreads its toolkit over the system folders
  Toolkit toolkit{.version = nvcc.version,
                  .nvcc = compiler,
                  .root = root,
                  .origin = origin,
                  .capabilities = nvcc.capabilities,
                  .library_folders = library_folders_in(root),
                  .libraries = libraries_in(root),
                  .cupti = cupti_of(root, nvcc.version),
                  .ptx_version = nvcc.ptx_version};
  add_cuquantum(toolkit, prefixes_of(root));
  return toolkit;
}

std::vector<ToolkitPart> missing_parts_of(const Toolkit& toolkit) {
  std::vector<ToolkitPart> parts{
      ToolkitPart{"cuda-driver-dev", "{lib64,lib,lib/*}/stubs/libcuda.so", "-lcuda"},
      ToolkitPart{"cuda-nvtx-dev", "include/nvtx3", "nvtx3/"}, ToolkitPart{"cuda-nvml-dev", "include/nvml.h", "nvml.h"},
      ToolkitPart{"cuda-profiler-api", "include/cuda_profiler_api.h", "cuda_profiler_api.h"}};
  for (const auto& prefix : prefixes_of(toolkit.root))
    std::erase_if(parts, [&](const ToolkitPart& part) { return !paths_matching(prefix, part.file).empty(); });
  return parts;
}

Strings stub_folders_of(const Toolkit& toolkit) {
  Strings folders;
  for (const auto& folder : toolkit.library_folders) {
    if (const auto stubs = fs::path(folder) / "stubs"; is_present(stubs)) folders.push_back(stubs);
  }
  return folders;
}

std::optional<int> newest_gcc_of(const Toolkit& toolkit) {
  static const RE2 limit(R"(#if __GNUC__ > (\d+))", RE2::Latin1);
  if (const auto* release = find_toolkit_release(toolkit.version)) return release->newest_gcc;
  for (const auto& prefix : prefixes_of(toolkit.root)) {
    const auto header = prefix / "include/crt/host_config.h";
    if (int newest = 0; is_present(header) && RE2::PartialMatch(read_file(header), limit, &newest)) return newest;
  }
  return std::nullopt;
}

}  // namespace archgrid
