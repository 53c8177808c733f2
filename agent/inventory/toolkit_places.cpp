#include "agent/inventory/toolkit_places.hpp"

#include <fstream>

#include "agent/inventory/host_environment.hpp"
#include "core/base/strings.hpp"
#include "core/base/version.hpp"

namespace archgrid {
namespace {

void append(Paths& paths, const Paths& more) { paths.insert(paths.end(), more.begin(), more.end()); }

Paths nvccs_in_environment() {
  Paths found;
  for (const char* name : {"CUDA_HOME", "CUDA_PATH"})
    append(found, paths_matching(environment_value(name), "bin/nvcc"));
  for (const auto& folder : path_folders()) append(found, paths_matching(folder, "nvcc"));
  return found;
}

Paths nvccs_in_system_folders() {
  return paths_matching(
      "/", "{usr/local/cuda*,opt/cuda*,opt/nvidia/hpc_sdk/Linux_*/*/cuda/*,usr/lib/nvidia-cuda-toolkit}/bin/nvcc");
}

Paths nvccs_in_conda_prefixes() {
  const fs::path home = environment_value("HOME");
  Paths prefixes{environment_value("CONDA_PREFIX")};
  std::ifstream registered(home / ".conda/environments.txt");
  for (std::string line; std::getline(registered, line);) {
    if (line.starts_with('/')) prefixes.emplace_back(trim(line));
  }
  Paths bases{environment_value("MAMBA_ROOT_PREFIX"), "/opt/conda"};
  append(bases,
         paths_matching(home, "{.conda,.local/share/mamba,micromamba,mambaforge,miniforge3,miniconda3,anaconda3}"));
  for (const auto& base : bases) {
    prefixes.push_back(base);
    append(prefixes, paths_matching(base, "envs/*"));
  }
  Paths found;
  for (const auto& prefix : prefixes) append(found, paths_matching(prefix, "bin/nvcc"));
  return found;
}

}  // namespace

// From the folders' layout alone: starting each Python on every search would be slow.
Paths paths_in_wheels(const std::string& pattern) {
  Paths prefixes{environment_value("VIRTUAL_ENV"), environment_value("PYTHONUSERBASE")};
  append(prefixes, paths_matching(environment_value("HOME"), ".local"));
  for (const auto& folder : path_folders()) {
    for (const auto& python : paths_matching(folder, "python{3,}")) {
      prefixes.push_back(python.parent_path().parent_path());
      prefixes.push_back(resolved(python).parent_path().parent_path());
    }
    if (folder.filename() == "shims") append(prefixes, paths_matching(folder.parent_path(), "versions/*"));  // pyenv
  }
  Paths found;
  for (const auto& prefix : prefixes)
    append(found, paths_matching(prefix, "{lib,lib64,local/lib}/python3*/{site,dist}-packages/" + pattern));
  return found;
}

std::vector<NvccCandidate> nvccs_in_usual_places() {
  std::vector<NvccCandidate> candidates;
  const auto add = [&](const char* origin, const Paths& paths) {
    for (const auto& path : paths) candidates.push_back({path, origin});
  };
  add("archgrid", paths_matching(own_toolkits_folder(), "*/bin/nvcc"));
  add("path", nvccs_in_environment());
  add("system", nvccs_in_system_folders());
  add("conda", nvccs_in_conda_prefixes());
  add("wheel", paths_in_wheels("nvidia/cu[0-9]*/bin/nvcc"));
  return candidates;
}

fs::path own_toolkits_folder() { return fs::absolute(user_data_folder() / "toolkits"); }

fs::path own_cuquantum_folder(const std::string& major) { return own_toolkits_folder() / ("cuquantum-cu" + major); }

fs::path own_cupti_folder(const std::string& version) {
  return own_toolkits_folder() / ("cupti-" + std::string(major_minor(version)));
}

fs::path incomplete_marker(const fs::path& root) { return root.string() + ".incomplete"; }

}  // namespace archgrid
