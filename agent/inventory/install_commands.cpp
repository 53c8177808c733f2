#include "agent/inventory/install_commands.hpp"

#include <map>

#include "agent/inventory/host_environment.hpp"
#include "agent/inventory/toolkit_layout.hpp"
#include "core/base/format.hpp"
#include "core/base/version.hpp"

namespace archgrid {
namespace {

struct PackageNames {
  const char* debian;
  const char* fedora;
  const char* suse;
};

PackageNames everywhere(const char* name) { return {name, name, name}; }

const std::map<std::string, PackageNames>& packages_of_programs() {
  const PackageNames mpi{"openmpi-bin libopenmpi-dev", "openmpi-devel", "openmpi4-devel"};
  static const std::map<std::string, PackageNames> packages{
      {"autoreconf", everywhere("autoconf automake")},
      {"bash", everywhere("bash")},
      {"bwrap", everywhere("bubblewrap")},
      {"ccache", everywhere("ccache")},
      {"cmake", everywhere("cmake")},
      {"ctest", everywhere("cmake")},
      {"g++", PackageNames{"g++", "gcc-c++", "gcc-c++"}},
      {"gcc", everywhere("gcc")},
      {"gfortran", PackageNames{"gfortran", "gcc-gfortran", "gcc-fortran"}},
      {"git", everywhere("git")},
      {"git-lfs", everywhere("git-lfs")},
      {"GoogleTest", PackageNames{"libgtest-dev", "gtest-devel", "gtest"}},
      {"make", everywhere("make")},
      {"meson", everywhere("meson")},
      {"mpicc", mpi},
      {"mpicxx", mpi},
      {"mpif90", mpi},
      {"mpiexec", mpi},
      {"mpirun", mpi},
      {"ninja", PackageNames{"ninja-build", "ninja-build", "ninja"}},
      {"pkg-config", PackageNames{"pkg-config", "pkgconf-pkg-config", "pkg-config"}},
      {"pip", everywhere("python3-pip")},
      {"pytest", everywhere("python3-pytest")},
      {"python", PackageNames{"python-is-python3", "python-unversioned-command", "python3"}},
      {"python3", everywhere("python3")}};
  return packages;
}

}  // namespace

std::string install_command_of(const std::string& program) {
  const auto found = packages_of_programs().find(program);
  if (found == packages_of_programs().end()) return {};
  const auto& names = found->second;
  if (!is_present("/usr/bin/apt-get")) {
    if (is_present("/usr/bin/dnf")) return formatted("sudo dnf install {}", names.fedora);
    if (is_present("/usr/bin/zypper")) return formatted("sudo zypper install {}", names.suse);
  }
  return formatted("sudo apt-get install {}", names.debian);
}

// Newer distributions refuse pip without the variable, and older pips refuse its option. Isolated steps see no
// ~/.local.
std::string command_for_newer_cmake() {
  return "sudo PIP_BREAK_SYSTEM_PACKAGES=1 python3 -m pip install --upgrade cmake  # or without sudo, add --user";
}

HostLack lack_of_toolkit_parts(const Toolkit& toolkit, const Strings& packages) {
  HostLack lack{.reason = formatted("CUDA {} in {} lacks {}", toolkit.version, toolkit.root, join(packages, ", ")),
                .command = formatted("archgrid toolkit install {}", major_minor(toolkit.version)),
                .cause = Cause::library_missing};
  // One that its owner has named would still come before archgrid's own.
  if (toolkit.origin == "named")
    lack.advice = "Complete that toolkit, or stop naming it and run: " + std::exchange(lack.command, "");
  return lack;
}

std::optional<HostLack> lack_of_older_gcc(const Compiler& compiler, const Toolkit& toolkit) {
  const auto newest = newest_gcc_of(toolkit);
  if (compiler.family != CompilerFamily::gcc || !newest ||
      parse_integer(major_of(compiler.version)).value_or(0) <= *newest)
    return std::nullopt;
  return HostLack{.reason = formatted("GCC {} is too new for CUDA {}, which takes GCC {} at most", compiler.version,
                                      toolkit.version, *newest),
                  .command = formatted("export NVCC_CCBIN=g++-{0} CUDAHOSTCXX=g++-{0}", *newest),
                  .cause = Cause::host_compiler_unsupported};
}

}  // namespace archgrid
