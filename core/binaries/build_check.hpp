#pragma once

#include "core/binaries/loading.hpp"
#include "core/model/outcome.hpp"

namespace archgrid {

/// What a cell asked its build for.
struct BuildRequest {
  std::optional<Arch> arch;
  std::string toolkit;  // the exact version; empty if the cell names none
  LoadTarget target;
  Strictness strictness = Strictness::default_;
  bool names_binaries = false;
  std::string ptx_version;  // that the toolkit writes, if it is past the tables and has said so
};

/// `built` or `wrong-binary`, with warnings, and of the evidence only `binaries` and `jit`.
Outcome check_build(const std::vector<Binary>& binaries, const BuildRequest& request);

}  // namespace archgrid
