#include <archive.h>
#include <archive_entry.h>

#include <memory>

#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "core/carry/archive.hpp"

namespace archgrid {
namespace {

std::string quoted_name(const fs::path& name) { return "'" + shortened(as_utf8(name.string()), 200) + "'"; }

class Reader {
 public:
  Reader(FileSlice slice, Compression compression) : slice_(std::move(slice)) {
    archive_read_support_format_tar(archive_.get());
    if (compression == Compression::zstd) archive_read_support_filter_zstd(archive_.get());
    if (archive_read_open(archive_.get(), this, nullptr, give_chunk, nullptr) != ARCHIVE_OK) throw_damage();
  }

  /// Null at the end.
  archive_entry* next() {
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(archive_.get(), &entry);
    if (status == ARCHIVE_EOF) return nullptr;
    if (status != ARCHIVE_OK || archive_entry_pathname(entry) == nullptr || archive_entry_size(entry) < 0)
      throw_damage();
    if (++members_ > max_archive_members)
      throw InputError(formatted("it has more than the limit of {} members", max_archive_members));
    return entry;
  }

  /// Of the present member; empty at its end.
  std::string_view read() {
    const auto count = archive_read_data(archive_.get(), buffer_.data(), buffer_.size());
    if (count < 0) throw_damage();
    return {buffer_.data(), static_cast<std::size_t>(count)};
  }

  std::int64_t position() const { return archive_filter_bytes(archive_.get(), 0); }

 private:
  static la_ssize_t give_chunk(archive* source, void* reader, const void** chunk) {
    auto& self = *static_cast<Reader*>(reader);
    try {
      self.chunk_ = self.slice_.read(self.given_bytes_);
    } catch (const std::exception& error) {
      archive_set_error(source, EIO, "%s", error.what());
      return -1;
    }
    self.given_bytes_ += std::ssize(self.chunk_);
    *chunk = self.chunk_.data();
    return std::ssize(self.chunk_);
  }

  [[noreturn]] void throw_damage() const {
    const char* reason = archive_error_string(archive_.get());
    throw InputError(formatted("it is damaged{}", reason == nullptr ? "" : ": " + as_utf8(reason)));
  }

  FileSlice slice_;
  std::int64_t given_bytes_ = 0;
  std::int64_t members_ = 0;
  std::string chunk_;
  std::string buffer_ = std::string(1 << 20, '\0');
  std::unique_ptr<archive, decltype(&archive_read_free)> archive_{archive_read_new(), archive_read_free};
};

/// Makes the folders on the way, and never through a link.
fs::path make_way(const fs::path& folder, const fs::path& name) {
  if (name.is_absolute() || contains(name, "..") || name.lexically_normal() == "." || name.empty())
    throw InputError(formatted("the path {} leaves its folder", quoted_name(name)));
  auto path = folder;
  for (const auto& part : name) {
    if (part.empty() || part == ".") continue;
    if (fs::is_symlink(path)) throw InputError(formatted("the path {} goes through a link", quoted_name(name)));
    fs::create_directory(path);
    path /= part;
  }
  return path;
}

void check_room(const Archive& archive, const fs::path& folder) {
  if (archive.unpacked_bytes > max_archive_bytes)
    throw InputError(formatted("it unpacks past the limit of {} GiB", max_archive_bytes >> 30));
  if (archive.unpacked_bytes > static_cast<std::int64_t>(fs::space(folder).available))
    throw std::runtime_error(formatted("{} has no room for {} MiB", folder.string(), archive.unpacked_bytes >> 20));
}

}  // namespace

void unpack_archive(const FileSlice& slice, const Archive& expected, const fs::path& folder,
                    const std::stop_token& stop) {
  const auto root = fs::canonical(folder);
  check_room(expected, root);
  if (slice.sha256() != expected.sha256)
    throw InputError("it is damaged or was altered: its SHA-256 is not the right one");
  const auto now = fs::file_time_type::clock::now();
  auto bytes_left = expected.unpacked_bytes;
  std::vector<fs::path> links;
  Reader reader(slice, Compression::zstd);
  while (auto* entry = reader.next()) {
    if (stop.stop_requested()) throw std::runtime_error("stopped while unpacking");
    const fs::path name = archive_entry_pathname(entry);
    const auto path = make_way(root, name);
    const auto type = archive_entry_filetype(entry);
    if (type != AE_IFDIR || !fs::is_directory(fs::symlink_status(path))) fs::remove_all(path);
    if (type == AE_IFDIR) {
      fs::create_directory(path);
    } else if (type == AE_IFLNK && archive_entry_symlink(entry) != nullptr) {
      fs::create_symlink(archive_entry_symlink(entry), links.emplace_back(path));
    } else if (type == AE_IFREG && archive_entry_hardlink(entry) == nullptr) {
      if ((bytes_left -= archive_entry_size(entry)) < 0)
        throw InputError(formatted("it unpacks past the {} bytes that it declares", expected.unpacked_bytes));
      append_to_file(path, "");
      for (auto chunk = reader.read(); !chunk.empty(); chunk = reader.read()) append_to_file(path, chunk);
      fs::permissions(path, static_cast<fs::perms>((archive_entry_perm(entry) & 0100) == 0 ? 0644 : 0755));
      fs::last_write_time(path, now);
    } else {
      throw InputError(formatted("{} is not a file, a folder or a symbolic link", quoted_name(name)));
    }
  }
  // Only now can it be told where a link through other links leads.
  for (const auto& link : links) {
    std::error_code error;
    if (const auto target = fs::canonical(link, error); error || !stays_inside(target.lexically_relative(root)))
      throw InputError(formatted("the link {} leaves its folder", quoted_name(link.lexically_relative(root))));
  }
}

std::map<std::string, FileSlice> locate_members(const FileSlice& slice) {
  std::map<std::string, FileSlice> members;
  Reader reader(slice, Compression::none);
  while (auto* entry = reader.next())
    members[archive_entry_pathname(entry)] = {slice.file, slice.offset + reader.position(), archive_entry_size(entry)};
  return members;
}

}  // namespace archgrid
