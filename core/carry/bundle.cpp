#include "core/carry/bundle.hpp"

#include <unistd.h>

#include "core/base/json.hpp"
#include "core/carry/archive.hpp"

namespace archgrid {
namespace {

constexpr auto manifest_name = "archgrid-bundle.json";  // sorts first, so a bundle starts with these bytes
constexpr std::int64_t max_manifest_bytes = 64 << 20;
constexpr std::string_view trailer_start = "\narchgrid-bundle sha256 ";
constexpr std::int64_t trailer_bytes = trailer_start.size() + 65;

std::string member_name(const std::string& sha256) { return formatted("archives/{}.tar.zst", sha256); }

std::string trailer_of(const FileSlice& whole) {
  return whole.bytes < trailer_bytes ? "" : whole.read(whole.bytes - trailer_bytes);
}

}  // namespace

ARCHGRID_JSON(BundleOrigin, source, provenance, selection, matrix_text)
ARCHGRID_JSON(BundledCell, values, artifact, libraries, host_libraries)
ARCHGRID_JSON(BundleManifest, format_version, release, origin, step_folder, cells)

std::string Bundle::write(const fs::path& target, const BundleManifest& manifest,
                          const std::map<std::string, fs::path>& archives) {
  const TemporaryFolder drafts(fs::absolute(target).parent_path());
  ArchiveMembers members{{manifest_name, drafts.path() / manifest_name}};
  write_file(members.begin()->second, dump_json(manifest, 2) + "\n");
  for (const auto& [sha256, file] : archives) members[member_name(sha256)] = file;
  const auto draft = drafts.path() / "bundle";
  append_to_file(draft, formatted("{}{}\n", trailer_start, write_archive(draft, members, Compression::none).sha256));
  fs::rename(draft, target);
  return FileSlice::whole(target).sha256();
}

bool Bundle::is_bundle(const fs::path& file) {
  if (std::error_code error; !fs::is_regular_file(file, error) || access(file.c_str(), R_OK) != 0) return false;
  const auto whole = FileSlice::whole(file);
  return whole.read(0, 100).starts_with(manifest_name) || trailer_of(whole).starts_with(trailer_start);
}

Bundle::Bundle(const fs::path& file) : file_(file) {
  try {
    read();
  } catch (const InputError& error) {
    throw InputError(formatted("{}: {}", file.string(), error.what()));
  }
}

void Bundle::read() {
  const auto whole = FileSlice::whole(file_);
  const auto trailer = trailer_of(whole);
  if (!trailer.starts_with(trailer_start)) throw InputError("the bundle is cut short or damaged; get it again");
  const FileSlice content{file_, 0, whole.bytes - trailer_bytes};
  if (trailer != formatted("{}{}\n", trailer_start, content.sha256()))
    throw InputError("the bundle is damaged or was altered: its checksum is wrong; get it again");
  sha256_ = whole.sha256();
  members_ = locate_members(content);

  const auto& text = member(manifest_name);
  if (text.bytes > max_manifest_bytes)
    throw InputError(formatted("its manifest is larger than the limit of {} MiB", max_manifest_bytes >> 20));
  const auto document = parse_json(text.read(0, max_manifest_bytes));
  check_format_version(document, "bundle");
  document.get_to(manifest_);
  if (!stays_inside(manifest_.step_folder)) throw InputError("its step_folder leaves the source");
  for (const auto& cell : manifest_.cells) {
    for (const auto& archive : {cell.artifact.archive, cell.libraries.value_or(cell.artifact.archive)}) {
      member(member_name(archive.sha256));
      if (archive.unpacked_bytes > max_archive_bytes)
        throw InputError(formatted("it unpacks past the limit of {} GiB", max_archive_bytes >> 30));
    }
  }
}

const FileSlice& Bundle::member(const std::string& name) const {
  if (!members_.contains(name)) throw InputError(formatted("the bundle lacks {}", shortened(name, 100)));
  return members_.at(name);
}

void Bundle::unpack(const Archive& archive, const fs::path& folder, const std::stop_token& stop) const {
  try {
    unpack_archive(member(member_name(archive.sha256)), archive, folder, stop);
  } catch (const InputError& error) {
    throw InputError(formatted("{}: {}", file_.string(), error.what()));
  }
}

void check_format_version(const Json& document, std::string_view noun) {
  std::int64_t version = 0;
  if (document.is_object()) read_field(document, "format_version", version);
  if (version < 1) throw InputError(formatted("this is not an archgrid {}: it has no format_version", noun));
  if (version > 1)
    throw InputError(formatted("this {} has format {}, and this archgrid reads only 1; upgrade it", noun, version));
}

}  // namespace archgrid
