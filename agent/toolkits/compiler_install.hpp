#pragma once

#include "core/cuda/compiler.hpp"
#include "process/process.hpp"

namespace archgrid {

struct CompilerInstall {
  Compiler compiler;
  bool installed = false;  // false if it was there already
};

/// Makes sure that archgrid's own folder has the compiler, and that it makes a program that runs. The choice must have
/// a version. After a failure or a kill, no search finds the partial compiler.
CompilerInstall install_compiler(const CompilerChoice& choice, const OutputSink& progress);

}  // namespace archgrid
