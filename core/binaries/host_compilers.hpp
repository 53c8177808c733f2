#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/binaries/elf_file.hpp"
#include "core/binaries/module.hpp"
#include "core/cuda/compiler.hpp"
#include "core/model/outcome.hpp"

namespace archgrid {

/// Those that its `.comment` section names, without the one that made NVIDIA's static libraries, if there is another.
std::vector<Compiler> compilers_of(const ElfFile& elf);

/// Gathers which host compilers made a build's device code.
class HostCompilers {
 public:
  /// Only binaries with device code count.
  void add(const Binary& binary);

  /// Puts the true one in the evidence of a `built` outcome, and makes that a `wrong-binary` if the cell asked for
  /// another. `offered` is the one that the steps were given, which stands if the binaries do not tell.
  void judge(const Compiler& offered, const std::optional<CompilerChoice>& choice, Outcome& outcome) const;

 private:
  std::vector<Compiler> makers(const Compiler& offered) const;

  std::vector<Compiler> of_objects_;
  std::vector<Compiler> of_linked_files_;
};

}  // namespace archgrid
