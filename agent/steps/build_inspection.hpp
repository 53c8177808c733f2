#pragma once

#include <map>

#include "agent/steps/step_runner.hpp"
#include "core/binaries/build_check.hpp"
#include "core/binaries/host_compilers.hpp"

namespace archgrid {

/// Finds out what a build really made.
class BuildInspection {
 public:
  /// To be made before the build, so that binaries which came with the source are not taken for its work.
  explicit BuildInspection(fs::path source_root);

  /// `named` is the recipe's `binaries`. Of the evidence, the outcome has `binaries`, `jit` and `libraries`.
  Outcome inspect(const std::optional<Strings>& named, const BuildRequest& request, const StepRunner& runner);

  /// The files that `inspect` has judged.
  const Strings& device_files() const { return device_files_; }

  /// The compilers that made them.
  const HostCompilers& host_compilers() const { return host_compilers_; }

  /// Those that came with the source, by their paths in it, and when each was last written.
  std::map<std::string, std::int64_t> source_binaries;

 private:
  std::vector<Binary> read_made(const fs::path& step_folder, Strings& warnings) const;

  bool came_with_source(const fs::path& file) const;
  void note_compilers_of_objects();

  fs::path source_root_;
  HostCompilers host_compilers_;
  Strings device_files_;
};

/// For the card and driver of another host. Of the evidence, the outcome has `binaries` and `jit`.
Outcome inspect_again(const Strings& device_files, const BuildRequest& request, const StepRunner& runner);

}  // namespace archgrid
