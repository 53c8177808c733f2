#pragma once

#include <optional>
#include <string>
#include <vector>

#include "agent/steps/step_runner.hpp"
#include "core/cuda/compiler.hpp"
#include "core/model/inventory.hpp"

// These look where the steps run, with their environment. A project chooses what they start, so the paths that they
// return mean something only there, and must never be shown to a sandbox.
namespace archgrid {

struct ToolsInside {
  std::string system;
  std::string glibc;
  std::optional<Toolkit> toolkit;
  Strings files;  // the names of the CUDA libraries and tools that can be found

  /// For a part of CUDA that `needs` names.
  bool has(const std::string& need) const;
};

/// The toolkit is that of the first program that is a working nvcc.
ToolsInside probe_tools(const Strings& nvccs, const StepRunner& runner);

/// Those of the programs that are compilers, in their order.
std::vector<Compiler> probe_compilers(const Strings& programs, const StepRunner& runner);

/// Whether programs can load the driver's libcuda, and have one of its device files.
bool reaches_driver(const StepRunner& runner);

/// The line with which nvcc refuses its host compiler for an empty file; empty if it does not.
std::string nvccs_refusal(const Toolkit& toolkit, const StepRunner& runner);

}  // namespace archgrid
