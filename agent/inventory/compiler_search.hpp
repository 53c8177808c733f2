#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "agent/inventory/host_environment.hpp"
#include "core/cuda/compiler.hpp"

namespace archgrid {

/// Finds the host's GCC and Clang compilers. For one thread.
class CompilerFinder {
 public:
  /// Each once, with the one that nvcc would call first. A compiler is asked again only when its file changes.
  std::vector<Compiler> find();

  /// What `find` has learnt of a g++ that is unchanged since. Nothing for a script, which may lead anywhere.
  std::optional<Compiler> recall(const fs::path& path) const;

 private:
  std::map<std::string, std::optional<Compiler>> remembered_;  // by path and stamp
};

/// Among the programs of a probe, all the compilers on its PATH.
inline constexpr auto compilers_on_path = "--search";

/// A command that asks these programs what they are, and what its output tells.
Strings compiler_probe(const Strings& programs);
std::vector<Compiler> read_compiler_probe(const std::string& output);

/// Where `archgrid compiler install` puts compilers, each in a folder named for it.
fs::path own_compilers_folder();

/// The C++ driver in such a folder.
fs::path own_compiler_in(const fs::path& root, CompilerFamily family);

/// What a sandbox must show for it to work. Never all of its prefix, which may be a home folder.
Paths files_of(const Compiler& compiler);

}  // namespace archgrid
