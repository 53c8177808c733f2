#pragma once

#include <stop_token>

#include "core/base/file_slice.hpp"
#include "core/model/artifact.hpp"
#include "core/model/messages.hpp"
#include "core/model/values.hpp"

namespace archgrid {

/// What was built, as a bundle and its reports both tell it.
struct BundleOrigin {
  Source source;
  Provenance provenance;
  Selection selection;
  std::string matrix_text;
};

struct BundledCell {
  Values values;
  Artifact artifact;
  std::optional<Archive> libraries;  // those of NVIDIA's that it loads
  Strings host_libraries;            // the names of all others
};

struct BundleManifest {
  std::int64_t format_version = 1;
  std::string release;
  BundleOrigin origin;
  std::string step_folder;  // from the source's root
  std::vector<BundledCell> cells;
};

ARCHGRID_DECLARE_JSON(BundleOrigin);
ARCHGRID_DECLARE_JSON(BundledCell);
ARCHGRID_DECLARE_JSON(BundleManifest);

/// A tar file of the manifest and the archives that it names, and after that a line with the SHA-256 of it all.
class Bundle {
 public:
  /// `archives` has the file of each, by its SHA-256. The target appears whole or not at all. Returns its SHA-256.
  static std::string write(const fs::path& target, const BundleManifest& manifest,
                           const std::map<std::string, fs::path>& archives);

  /// Also true of a damaged one.
  static bool is_bundle(const fs::path& file);

  /// Verifies all of it. Throws InputError, which names the file.
  explicit Bundle(const fs::path& file);

  const BundleManifest& manifest() const { return manifest_; }
  const std::string& sha256() const { return sha256_; }

  /// Throws InputError, which names the file.
  void unpack(const Archive& archive, const fs::path& folder, const std::stop_token& stop) const;

 private:
  void read();
  const FileSlice& member(const std::string& name) const;

  fs::path file_;
  std::string sha256_;
  std::map<std::string, FileSlice> members_;
  BundleManifest manifest_;
};

/// Throws InputError unless this JSON object is in a format that this release reads. `noun` says what it should be.
void check_format_version(const Json& document, std::string_view noun);

}  // namespace archgrid
