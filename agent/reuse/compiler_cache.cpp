#include "agent/reuse/compiler_cache.hpp"

#include "agent/inventory/host_tools.hpp"
#include "agent/reuse/cached_compile.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

// Whatever keeps the cache from making the object, the compiler then runs as if there were none.
constexpr auto launcher_script = R"sh(#!/bin/sh
library_path=$LD_LIBRARY_PATH
printf '%s\0' "$@" | LD_LIBRARY_PATH={own_library_path} {archgrid} compile --cache {cache} \
  ${{library_path:+--library-path "$library_path"}} >&2 2>/dev/null || exec "$@"
)sh";

// For a project that looks for ccache itself. The real one, which is disabled, gets all that is not a compile.
constexpr auto ccache_script = R"sh(#!/bin/sh
case $1 in -* | *=*) ;; *) case " $* " in *" -MD "*) exec {launcher} "$@" ;; esac ;; esac
exec {ccache} "$@"
)sh";

fs::path write_program(const fs::path& file, std::string_view script) {
  write_private_file(file, script);
  fs::permissions(file, fs::perms::owner_all);
  return file;
}

}  // namespace

fs::path own_program() { return fs::read_symlink("/proc/self/exe"); }

void cache_compiles(const CacheGrant& grant, const std::string& toolchain, StepRunner& runner) {
  const auto ccache = find_ccache();
  // A sandbox shows little else.
  if (!ccache.path.starts_with("/usr/") && !ccache.path.starts_with("/bin/") && !runner.surroundings.is_host()) return;
  if (!is_usable_ccache(ccache) || grant.limit_bytes < 1 << 20) return;
  const ObjectCache cache{.ccache = ccache.path,
                          .folder = grant.objects,
                          .limit_bytes = grant.limit_bytes / 2,
                          .toolchain = toolchain,
                          .work_folder = runner.scratch,
                          .only_writes = grant.only_writes};
  const auto launcher =
      write_program(runner.scratch / "compile.sh",
                    formatted(fmt::runtime(launcher_script), fmt::arg("archgrid", shell_word(own_program().string())),
                              fmt::arg("own_library_path", shell_word(environment_value("LD_LIBRARY_PATH"))),
                              fmt::arg("cache", shell_word(encode(cache)))));
  for (const auto* language : {"C", "CXX", "CUDA"})
    runner.environment.emplace(formatted("CMAKE_{}_COMPILER_LAUNCHER", language), launcher);

  write_program(runner.scratch / "ccache",
                formatted(fmt::runtime(ccache_script), fmt::arg("launcher", shell_word(launcher.string())),
                          fmt::arg("ccache", shell_word(ccache.path))));
  runner.environment["PATH"].insert(0, runner.scratch.string() + ":");
}

void write_plain_launchers(const fs::path& work_folder) {
  for (const auto* name : {"compile.sh", "ccache"}) write_program(work_folder / name, "#!/bin/sh\nexec \"$@\"\n");
}

}  // namespace archgrid
