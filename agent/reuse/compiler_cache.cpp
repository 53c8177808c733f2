#include "agent/reuse/compiler_cache.hpp"

#include <set>

#include "agent/inventory/host_tools.hpp"
#include "core/base/digest.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

// Any other compiler may be a script that reads anything. Without -MD and -MF, ccache would leave depend mode.
// ccache does not know the variables that nvcc reads, and a step may set them, so they are added here.
constexpr auto launcher_script = R"sh(#!/bin/sh
case $1 in {work_folder}/*) exec "$@" ;; esac
case ${{1##*/}} in nvcc | cc | c++ | gcc | g++ | gcc-[0-9]* | g++-[0-9]* | clang | clang++ | *-linux-gnu-*) ;; *) exec "$@" ;; esac
case " $* " in *-keep\ *) exec "$@" ;; *" -MD "*"-MF "*) ;; *) exec "$@" ;; esac
export CCACHE_DEPEND=1 CCACHE_DIRECT=1 CCACHE_CPP2=1 CCACHE_SLOPPINESS= CCACHE_BASEDIR= CCACHE_CONFIGPATH=/dev/null
export CCACHE_DIR={objects} CCACHE_TEMPDIR={objects}/tmp CCACHE_MAXSIZE={kilobytes}k {recache}
export CCACHE_NAMESPACE="$(echo "{digest} $NVCC_CCBIN|$NVCC_PREPEND_FLAGS|$NVCC_APPEND_FLAGS|$PTXAS_FLAGS|$CUDAFE_FLAGS" | sha256sum)"
exec {ccache} "$@"
)sh";

fs::path write_launcher(const fs::path& work_folder, std::string_view script) {
  auto file = work_folder / "compile.sh";
  write_private_file(file, script);
  fs::permissions(file, fs::perms::owner_all);
  return file;
}

/// ccache knows the headers that were read, and would miss a new one that hides one of those.
std::string names_of_headers(const fs::path& source) {
  static const Strings extensions{"",     ".h",   ".hh",  ".hpp", ".hxx", ".H",  ".cuh",
                                  ".inc", ".inl", ".ipp", ".tcc", ".tpp", ".def"};
  std::set<std::string> names;
  for (fs::recursive_directory_iterator entry(source), end; entry != end; ++entry) {
    if (entry->path().filename() == ".git") entry.disable_recursion_pending();
    if (contains(extensions, entry->path().extension().string())) names.insert(entry->path());
  }
  return join({names.begin(), names.end()}, "\n");
}

}  // namespace

void cache_compiles(const CacheGrant& grant, const std::string& toolchain, StepRunner& runner) {
  const auto ccache = find_ccache();
  // A sandbox shows little else.
  if (!ccache.path.starts_with("/usr/") && !ccache.path.starts_with("/bin/") && !runner.enclosure.is_open()) return;
  if (!is_usable_ccache(ccache) || grant.limit_bytes < 1 << 20) return;
  const auto script = formatted(
      fmt::runtime(launcher_script), fmt::arg("work_folder", shell_word(runner.scratch.string())),
      fmt::arg("objects", shell_word(grant.objects.string())), fmt::arg("kilobytes", grant.limit_bytes / 2000),
      fmt::arg("recache", grant.only_writes ? "CCACHE_RECACHE=1" : ""), fmt::arg("ccache", shell_word(ccache.path)),
      fmt::arg("digest", sha256_hex(toolchain + names_of_headers(runner.scratch / "source"))));
  const auto launcher = write_launcher(runner.scratch, script);
  for (const auto* language : {"C", "CXX", "CUDA"})
    runner.environment.emplace(formatted("CMAKE_{}_COMPILER_LAUNCHER", language), launcher);
}

void write_plain_launcher(const fs::path& work_folder) { write_launcher(work_folder, "#!/bin/sh\nexec \"$@\"\n"); }

}  // namespace archgrid
