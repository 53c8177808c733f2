#include "agent/reuse/compiler_cache.hpp"

#include "agent/reuse/cached_compile.hpp"
#include "agent/reuse/compile_log.hpp"
#include "agent/steps/tool_environment.hpp"
#include "core/base/embedded.hpp"
#include "core/base/format.hpp"
#include "core/model/values.hpp"

namespace archgrid {
namespace {

// Whatever keeps the cache from making the object, the compiler then runs as if there were none.
// Descriptor 9 holds the compile's slot until the compiler ends, in either case.
constexpr auto launcher_script = R"sh(#!/bin/sh
if [ "$LD_PRELOAD" = {hook} ]; then unset LD_PRELOAD; fi
{{ command exec 9<>{slots}; }} 2>/dev/null
library_path=$LD_LIBRARY_PATH
printf '%s\0' "$@" | LD_LIBRARY_PATH={own_library_path} {archgrid} compile --cache {cache} \
  ${{library_path:+--library-path "$library_path"}} >&2 2>/dev/null || exec "$@"
)sh";

fs::path write_program(const fs::path& file, std::string_view content) {
  write_private_file(file, content);
  fs::permissions(file, fs::perms::owner_all);
  return file;
}

/// An environment that preloads a library of its own could make the compiler read anything.
bool can_preload(const fs::path& library, const Environment& environment) {
  return library.string().find_first_of(" :$") == std::string::npos && value_of(environment, "LD_PRELOAD").empty();
}

}  // namespace

fs::path own_program() { return fs::read_symlink("/proc/self/exe"); }

StepRunner with_object_cache(StepRunner runner, const CacheGrant& grant, const std::string& toolchain,
                             bool shares_cores) {
  auto& environment = runner.environment;
  const auto hook = runner.scratch / "compile_hook.so";
  if (!grant.caches_objects()) return runner;
  if (!can_preload(hook, environment)) {
    runner.note("no objects are reused: LD_PRELOAD is set, or the work root's path has a space, ':' or '$'");
    return runner;
  }
  const auto job_count = parse_integer(value_of(environment, "ARCHGRID_JOBS")).value_or(0);
  const ObjectCache cache{.ccache = grant.ccache,
                          .folder = grant.objects,
                          .limit_bytes = grant.limit_bytes / 2,
                          .toolchain = toolchain,
                          .work_folder = runner.surroundings.as_seen_inside(runner.scratch),
                          .only_writes = grant.only_writes,
                          .slot_count = shares_cores ? job_count : 0,
                          .started_at_ms = unix_time_ms()};
  const auto script = formatted(fmt::runtime(launcher_script), fmt::arg("archgrid", shell_word(own_program().string())),
                                fmt::arg("hook", shell_word(runner.surroundings.as_seen_inside(hook))),
                                fmt::arg("slots", shell_word((grant.objects / "slots").string())),
                                fmt::arg("own_library_path", shell_word(environment_value("LD_LIBRARY_PATH"))),
                                fmt::arg("cache", shell_word(encode(cache))));
  environment["ARCHGRID_COMPILE"] = write_program(runner.scratch / "compile.sh", script);
  environment["LD_PRELOAD"] = write_program(hook, embedded_files().at("compile_hook.so"));
  // The hook says so too, but a program's own default options would hide that.
  extend_path(environment, "ASAN_OPTIONS", {"verify_asan_link_order=0"});
  return runner;
}

void note_compiles(const StepRunner& runner) {
  if (const auto summary = summary_of_compiles(runner.scratch); !summary.empty()) runner.note(summary);
}

void write_plain_launchers(const fs::path& work_folder) {
  for (const auto* name : {"compile.sh", "ccache"}) write_program(work_folder / name, "#!/bin/sh\nexec \"$@\"\n");
}

}  // namespace archgrid
