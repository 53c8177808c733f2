#pragma once

#include "core/carry/bundle.hpp"

namespace archgrid {

/// Gathers the artifacts that an agent has left in its `pack_folder`.
class BundlePacker {
 public:
  BundlePacker(fs::path pack_folder, BundleManifest manifest, bool brings_libraries)
      : folder_(std::move(pack_folder)), manifest_(std::move(manifest)), brings_libraries_(brings_libraries) {}

  /// Cells with one `build_key` share the first one's artifact.
  void add(std::int64_t cell_id, const Values& values, const std::string& build_key);

  /// Returns the bundle's SHA-256.
  std::string write(const fs::path& target) const { return Bundle::write(target, manifest_, archives_); }

  const BundleManifest& manifest() const { return manifest_; }

 private:
  using Libraries = std::map<std::string, std::string>;

  Archive archive_of(const Libraries& libraries);

  fs::path folder_;
  BundleManifest manifest_;
  bool brings_libraries_;
  std::map<std::string, std::int64_t> cell_of_build_;
  std::map<Libraries, Archive> library_archives_;
  std::map<std::string, fs::path> archives_;
};

}  // namespace archgrid
