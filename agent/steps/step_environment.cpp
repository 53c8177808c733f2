#include "agent/steps/step_environment.hpp"

#include <re2/re2.h>

#include "agent/inventory/driver_library.hpp"
#include "agent/inventory/host_environment.hpp"
#include "agent/inventory/toolkit_layout.hpp"
#include "agent/steps/tool_environment.hpp"
#include "core/base/version.hpp"
#include "core/cuda/gencode.hpp"

namespace archgrid {
namespace {

void add_values(Environment& environment, const Values& values) {
  for (const auto& [key, value] : values) environment[variable_name_of(key)] = value;
}

/// Both ask for machine code and PTX.
void add_target(Environment& environment, Arch target) {
  environment["ARCHGRID_ARCH"] = environment["CUDAARCHS"] = target.bare_name();
  environment["ARCHGRID_GENCODE"] = gencode_flag(target);
}

/// These say where compilers, libraries and proxies are, and how to speak to the user.
bool describes_host(const std::string& name) {
  static const RE2 pattern(
      R"(HOME|USER|LOGNAME|LANG|LANGUAGE|LC_\w+|TZ|(|C|LIBRARY_|LD_LIBRARY_|C_INCLUDE_|CPLUS_INCLUDE_|PKG_CONFIG_|PYTHON|MODULE)PATH|)"
      R"(CC|CXX|FC|(C|CXX|CPP|F|LD|CUDA)FLAGS|CUDAHOSTCXX|(CMAKE|NVCC|CUDA|NCCL|OMP|OMPI|PRTE|MPICH|CCACHE)_\w+|\w+_ROOT|)"
      R"(CONDA_PREFIX|VIRTUAL_ENV|SSL_CERT_(FILE|DIR)|(?i:(https?|all|no)_proxy)|ARCHGRID_JOBS)");
  return RE2::FullMatch(name, pattern);
}

}  // namespace

Environment owner_environment(const AgentSettings& settings, Trust trust) {
  const bool is_trusted = trust == Trust::trusted;
  auto environment = inherited_environment();
  std::erase_if(environment, [&](const auto& variable) {
    const auto& name = variable.first;
    const auto& value = variable.second;
    const auto& token = settings.server.token;
    if (settings.steps.secrets.contains(name) || (!token.empty() && value.find(token) != std::string::npos))
      return true;
    if (!is_trusted) return !describes_host(name) || value.find('@') != std::string::npos;  // a URL may hold a password
    return !describes_host(name) &&
           std::ranges::none_of(settings.steps.passed_variables,
                                [&](const std::string& pattern) { return matches_glob(pattern, name); });
  });
  if (is_trusted) environment.insert(settings.steps.secrets.begin(), settings.steps.secrets.end());
  return environment;
}

Environment image_environment(const AgentSettings& settings, Trust trust, Environment of_image) {
  static const RE2 holds_anywhere(
      R"(USER|LOGNAME|TZ|(?i:(https?|all|no)_proxy)|ARCHGRID_JOBS|(OMP|OMPI_MCA|PRTE_MCA)_\w+)");
  for (const auto& [name, value] : owner_environment(settings, trust)) {
    const auto is_named_by = [&name](const std::string& pattern) {
      return pattern != "*" && matches_glob(pattern, name);
    };
    if (RE2::FullMatch(name, holds_anywhere) || settings.steps.secrets.contains(name) ||
        std::ranges::any_of(settings.steps.passed_variables, is_named_by))
      of_image[name] = value;
  }
  return of_image;
}

SecretMasker masker_for(const AgentSettings& settings) {
  Strings secrets{settings.server.token};
  for (const auto& secret : settings.steps.secrets) secrets.push_back(secret.second);
  return SecretMasker(secrets);
}

Environment build_environment(Environment environment, const Values& values, const std::optional<Arch>& target,
                              const fs::path& temporary_folder) {
  // The owner's shell must not choose for the cell.
  std::erase_if(environment, [](const auto& variable) {
    return variable.first.starts_with("MATRIX_") || variable.first.starts_with("GTEST_") ||
           contains(Strings{"ARCHGRID_ARCH", "ARCHGRID_GENCODE", "CUDAARCHS", "CUDA_FORCE_PTX_JIT",
                            "CUDA_DISABLE_PTX_JIT", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "CCACHE_NODISABLE"},
                    variable.first);
  });
  add_values(environment, build_values_of(values));
  environment.emplace("ARCHGRID_JOBS", std::to_string(usable_cores()));
  environment["CUDA_VISIBLE_DEVICES"] = "";
  environment["TMPDIR"] = temporary_folder;
  // A cache that archgrid does not steer could give a stale object, as each commit is built at the same path.
  environment["CCACHE_DISABLE"] = environment["SCCACHE_RECACHE"] = "1";
  extend_path(environment, "LD_LIBRARY_PATH", {}, unlisted_driver_folders());

  if (target) add_target(environment, *target);
  return environment;
}

Environment test_environment(Environment environment, const Values& values, const std::vector<Card>& cards) {
  add_values(environment, values);
  Strings uuids;
  for (const auto& card : cards) uuids.push_back(card.uuid);
  environment["CUDA_VISIBLE_DEVICES"] = join(uuids, ",");
  return environment;
}

void add_library_folder(Environment& environment, const fs::path& folder) {
  extend_path(environment, "LD_LIBRARY_PATH", {folder});
}

void apply_ptx_jit(Environment& environment, PtxJit ptx_jit, const fs::path& temporary_folder) {
  if (ptx_jit == PtxJit::allow) return;
  environment[ptx_jit == PtxJit::force ? "CUDA_FORCE_PTX_JIT" : "CUDA_DISABLE_PTX_JIT"] = "1";
  environment["CUDA_CACHE_PATH"] = temporary_folder / "jit-cache";
  environment["CUDA_CACHE_DISABLE"] = ptx_jit == PtxJit::forbid ? "1" : "0";
}

}  // namespace archgrid
