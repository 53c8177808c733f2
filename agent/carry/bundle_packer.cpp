#include "agent/carry/bundle_packer.hpp"

#include "agent/carry/own_names.hpp"
#include "agent/inventory/host_environment.hpp"
#include "agent/steps/linkage.hpp"
#include "core/carry/archive.hpp"

namespace archgrid {
namespace {

/// The parts that a library opens only at run time.
Paths parts_of(const std::string& name, const fs::path& file) {
  if (name.starts_with("libnvrtc.")) return paths_matching(file.parent_path(), "libnvrtc-builtins.so.*");
  return name.starts_with("libcudnn.") ? paths_matching(file.parent_path(), "libcudnn_*.so.*") : Paths();
}

}  // namespace

void BundlePacker::add(std::int64_t cell_id, const Values& values, const std::string& build_key) {
  const auto file = folder_ / std::to_string(cell_of_build_.emplace(build_key, cell_id).first->second);
  BundledCell cell{values, decode<Artifact>(read_file(fs::path(file) += ".json"))};
  archives_[cell.artifact.archive.sha256] = file;
  Libraries brought;
  for (const auto& [name, path] : std::exchange(cell.artifact.record.libraries, {})) {
    if (!brings_libraries_ || !is_redistributable(name)) {
      cell.host_libraries.push_back(name);
      continue;
    }
    brought[name] = resolved(path);
    for (const auto& part : parts_of(name, resolved(path))) brought[part.filename()] = resolved(part);
  }
  // For the witness, which the tests can do without.
  if (const fs::path cupti = std::exchange(cell.artifact.record.cupti, ""); brings_libraries_ && !cupti.empty())
    brought[cupti.filename()] = cupti;
  if (!brought.empty()) cell.libraries = archive_of(brought);
  anonymiser_of_own_names().apply(cell.artifact.record.evidence);
  manifest_.cells.push_back(std::move(cell));
}

/// Each under its own full name, with a link from the name that programs ask for.
Archive BundlePacker::archive_of(const Libraries& libraries) {
  if (library_archives_.contains(libraries)) return library_archives_.at(libraries);
  const TemporaryFolder links(folder_);
  ArchiveMembers members;
  for (const auto& [name, path] : libraries) {
    const auto full_name = fs::path(path).filename();
    members[full_name] = path;
    if (name == full_name) continue;
    write_file(links.path() / full_name, "");  // a link must lead somewhere
    fs::create_symlink(full_name, members[name] = resolved(links.path()) / name);
  }
  const auto file = folder_ / ("libraries-" + std::to_string(library_archives_.size()));
  const auto& archive = library_archives_[libraries] = write_archive(file, members, Compression::zstd);
  archives_[archive.sha256] = file;
  return archive;
}

}  // namespace archgrid
