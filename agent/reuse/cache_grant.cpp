#include "agent/reuse/cache_grant.hpp"

#include "agent/inventory/host_environment.hpp"
#include "agent/inventory/host_tools.hpp"
#include "core/base/digest.hpp"

namespace archgrid {
namespace {

std::string ccache_for(const StepPolicy& policy) {
  const auto ccache = find_ccache();
  // A sandbox shows little else.
  const bool is_shown = !policy.isolation || ccache.path.starts_with("/usr/") || ccache.path.starts_with("/bin/");
  return is_shown && is_usable_ccache(ccache) ? ccache.path : "";
}

}  // namespace

std::optional<CacheGrant> grant_cache(const AgentSettings& settings, const Assignment& assignment,
                                      std::optional<std::int64_t> room_bytes) {
  if (settings.cache_folder.empty() || assignment.trust != Trust::trusted || !settings.steps.wrapper.empty())
    return std::nullopt;
  make_private_folder(settings.cache_folder);
  const auto folder = resolved(settings.cache_folder);
  std::error_code unknown;
  const auto free_bytes = fs::space(folder, unknown).available;
  const auto limit = std::min(room_bytes.value_or(std::int64_t{10} << 30), static_cast<std::int64_t>(free_bytes / 4));
  const auto project = sha256_hex(project_repository(assignment.source)).substr(0, 32);
  return CacheGrant{
      folder / "builds", folder / "objects" / project,  limit,
      assignment.source, assignment.selection.no_reuse, limit < 1 << 20 ? "" : ccache_for(settings.steps)};
}

Descriptor lock_cache(const fs::path& cache_folder) {
  make_private_folder(cache_folder);
  return lock_file(cache_folder / "lock");
}

std::string toolchain_digest(const Toolkit* toolkit, const std::string& host_compiler, const Paths& files) {
  // Package managers write the loader's cache anew whenever they touch a library.
  Strings parts{host_compiler, stamp_of("/etc/ld.so.cache")};
  for (const auto& file : files) parts.push_back(stamp_of(file));
  if (toolkit != nullptr) {
    parts.insert(parts.end(), {encode(*toolkit), stamp_of(toolkit->nvcc)});
    for (const auto& folder : toolkit->library_folders) parts.push_back(stamp_of(folder));
    for (const auto& tool : paths_matching(toolkit->root, "{bin/{nvcc,nvcc.profile,ptxas},nvvm/bin/cicc}"))
      parts.push_back(stamp_of(tool));
  }
  return sha256_hex(join(parts, "\n"));
}

}  // namespace archgrid
