#include "server/store/artifact_files.hpp"

#include "core/base/digest.hpp"
#include "core/base/errors.hpp"
#include "core/base/file_slice.hpp"
#include "server/base/refusal.hpp"

namespace archgrid {

std::int64_t ArtifactFiles::append(const std::string& lease, std::int64_t offset, std::string_view bytes) {
  const std::lock_guard lock(mutex_);
  const auto length = size_of_file(folder_ / lease);
  if (offset != length) return length;
  if (length + std::ssize(bytes) > limit_bytes_)
    throw Refusal(413, formatted("the build is larger than the server's --artifact-disk, {} MiB", limit_bytes_ >> 20));
  make_private_folder(folder_);
  append_to_file(folder_ / lease, bytes);
  return length + std::ssize(bytes);
}

void ArtifactFiles::finish(const std::string& lease, const Archive& archive) {
  const FileSlice upload{folder_ / lease, 0, size_of_file(folder_ / lease)};
  if (upload.bytes < archive.bytes) throw Refusal(409, formatted("artifact: only {} bytes have come", upload.bytes));
  // Even if that digest is stored already: naming another project's must not be enough to get it.
  if (upload.bytes == 0 || upload.bytes != archive.bytes || upload.sha256() != archive.sha256)
    throw InputError("artifact: what was sent does not have its SHA-256");
  flush_to_disk(upload.file);
  const std::lock_guard lock(mutex_);
  fs::remove(folder_ / archive.sha256);
  fs::create_hard_link(upload.file, folder_ / archive.sha256);  // the report may have to be repeated
  flush_to_disk(folder_);
}

bool ArtifactFiles::has(const std::string& sha256) const { return fs::exists(folder_ / sha256); }

std::string ArtifactFiles::read(const std::string& sha256, std::int64_t offset) const {
  if (!has(sha256)) throw Refusal(404, "the server no longer has the build");
  return FileSlice::whole(folder_ / sha256).read(offset);
}

void ArtifactFiles::remove(const std::string& sha256) { fs::remove(folder_ / sha256); }

void ArtifactFiles::expire(const std::set<std::string>& wanted, Milliseconds age) {
  const std::lock_guard lock(mutex_);
  if (!fs::exists(folder_)) return;
  // Uploads go first, as each is a second link to its artifact.
  for (const auto& entry : fs::directory_iterator(folder_)) {
    const auto name = entry.path().filename().string();
    if (!is_sha256(name) && !wanted.contains(name)) fs::remove(entry);
  }
  std::multimap<fs::file_time_type, fs::path> unwanted;
  std::int64_t bytes = 0;
  for (const auto& entry : fs::directory_iterator(folder_)) {
    const auto name = entry.path().filename().string();
    if (!is_sha256(name)) continue;
    bytes += size_of_file(entry);
    const bool awaits_report = fs::hard_link_count(entry) > 1;
    if (!wanted.contains(name) && !awaits_report) unwanted.emplace(entry.last_write_time(), entry);
  }
  for (const auto& [written, file] : unwanted) {
    if (bytes < limit_bytes_ && written > fs::file_time_type::clock::now() - age) break;
    bytes -= size_of_file(file);
    fs::remove(file);
  }
  is_full_ = bytes >= limit_bytes_;
}

}  // namespace archgrid
