#pragma once

#include "agent/reuse/cache_grant.hpp"
#include "agent/steps/build_inspection.hpp"

namespace archgrid {

/// A copy of a work folder as its build left it, under a key of all that went into the build.
class KeptBuild {
 public:
  /// To be made before the build. `inputs` is whatever decides it beside the source and the runner's environment.
  KeptBuild(const CacheGrant& grant, Strings inputs, const StepRunner& runner);

  /// Replaces the work folder's content, and says when that was built. Nothing if no such build is kept.
  std::optional<std::int64_t> restore(BuildInspection& inspection) const;

  /// A failure is only noted in the log.
  void keep(const BuildInspection& inspection) const;

 private:
  const CacheGrant& grant_;
  const StepRunner& runner_;
  fs::path folder_;
};

}  // namespace archgrid
