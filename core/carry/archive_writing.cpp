#include <archive.h>
#include <archive_entry.h>

#include <memory>

#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "core/carry/archive.hpp"

/// libarchive's tar writer links every other format, and its own xar would need libxml2 and ICU.
int archive_write_set_format_xar(archive* /*writer*/) { return ARCHIVE_FATAL; }

namespace archgrid {
namespace {

class Writer {
 public:
  Writer(const fs::path& target, Compression compression) : target_(target) {
    check(archive_write_set_format_gnutar(archive_.get()));  // it takes names as bytes, in any locale
    if (compression == Compression::zstd) check(archive_write_add_filter_zstd(archive_.get()));
    check(archive_write_open_filename(archive_.get(), target.c_str()));
  }

  void add(const fs::path& name, const fs::path& file, const std::stop_token& stop) {
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(), archive_entry_free);
    const auto status = fs::symlink_status(file);
    const auto content = fs::is_regular_file(status) ? FileSlice::whole(file) : FileSlice();
    if ((unpacked_bytes_ += content.bytes) > max_archive_bytes)
      throw InputError(formatted("the files are larger than the limit of {} GiB", max_archive_bytes >> 30));
    archive_entry_copy_pathname(entry.get(), name.c_str());
    archive_entry_set_filetype(entry.get(), fs::is_symlink(status)     ? AE_IFLNK
                                            : fs::is_directory(status) ? AE_IFDIR
                                                                       : AE_IFREG);
    archive_entry_set_perm(entry.get(),
                           (status.permissions() & fs::perms::owner_exec) == fs::perms::none ? 0644 : 0755);
    archive_entry_set_size(entry.get(), content.bytes);
    if (fs::is_symlink(status))
      archive_entry_copy_symlink(entry.get(), fs::canonical(file).lexically_relative(file.parent_path()).c_str());
    check(archive_write_header(archive_.get(), entry.get()));
    for (std::int64_t done = 0; done < content.bytes; done += FileSlice::chunk_bytes) {
      if (stop.stop_requested()) throw std::runtime_error("stopped while writing " + target_.string());
      const auto chunk = content.read(done);
      check(archive_write_data(archive_.get(), chunk.data(), chunk.size()));
    }
  }

  Archive finish() {
    check(archive_write_close(archive_.get()));
    flush_to_disk(target_);
    const auto written = FileSlice::whole(target_);
    return {written.sha256(), written.bytes, unpacked_bytes_};
  }

 private:
  void check(la_ssize_t result) const {
    if (result >= 0) return;
    errno = archive_errno(archive_.get());
    throw_errno("cannot write " + target_.string());
  }

  fs::path target_;
  std::unique_ptr<archive, decltype(&archive_write_free)> archive_{archive_write_new(), archive_write_free};
  std::int64_t unpacked_bytes_ = 0;
};

}  // namespace

Archive write_archive(const fs::path& target, const ArchiveMembers& members, Compression compression,
                      const std::stop_token& stop) {
  if (std::ssize(members) > max_archive_members)
    throw InputError(formatted("there are more files than the limit of {}", max_archive_members));
  Writer writer(target, compression);
  for (const auto& [name, file] : members) writer.add(name, file, stop);
  return writer.finish();
}

}  // namespace archgrid
