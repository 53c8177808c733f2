#include "core/base/files.hpp"

#include <fcntl.h>
#include <fts.h>
#include <grp.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <re2/re2.h>
#include <array>
#include <cstdlib>
#include <cstring>
#include <system_error>

#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "core/base/log.hpp"

namespace archgrid {
namespace {

void replace_file(const fs::path& path, std::string_view content, bool is_durable) {
  auto draft = path.string() + ".XXXXXX";
  const Descriptor file(mkostemp(draft.data(), O_CLOEXEC));
  if (!file) throw_errno("cannot write " + path.string());
  try {
    write_all(file, content);
    if (is_durable) flush_to_disk(draft);
    fs::rename(draft, path);
  } catch (const std::system_error& error) {
    unlink(draft.c_str());
    throw std::system_error(error.code(), "cannot write " + path.string());
  }
}

}  // namespace

void throw_errno(const std::string& action) { throw std::system_error(errno, std::generic_category(), action); }

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::string read_file(const fs::path& path, std::size_t limit) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string content;
  std::array<char, 65536> block;
  while (true) {
    const auto count = file ? read(file.number(), block.data(), block.size()) : -1;
    if (count < 0) throw InputError(formatted("cannot read {}: {}", path.string(), std::strerror(errno)));
    if (count == 0) return content;
    content.append(block.data(), count);
    if (content.size() > limit) {
      throw InputError(
          formatted("{}: larger than the limit of {:g} MiB", path.string(), static_cast<double>(limit) / (1 << 20)));
    }
  }
}

std::string read_word(const fs::path& path) {
  static const RE2 one_line(R"(\x{FEFF}?\s*([^\s\pC](?:\PC*[^\s\pC])?)\s*)");
  std::string word;
  if (!RE2::FullMatch(read_file(path, 1 << 20), one_line, &word))
    throw InputError(formatted("{} must hold only the token or secret, in UTF-8", path.string()));
  return word;
}

void write_all(const Descriptor& file, std::string_view content) {
  while (!content.empty()) {
    const auto count = write(file.number(), content.data(), content.size());
    if (count < 0) throw_errno("cannot write");
    content.remove_prefix(count);
  }
}

void write_file(const fs::path& path, std::string_view content) {
  if (path.has_parent_path()) fs::create_directories(path.parent_path());
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file) throw_errno("cannot write " + path.string());
  write_all(file, content);
}

void write_private_file(const fs::path& path, std::string_view content) { replace_file(path, content, false); }

void write_durable_file(const fs::path& path, std::string_view content) {
  replace_file(path, content, true);
  flush_to_disk(fs::absolute(path).parent_path());
}

void flush_to_disk(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file || fsync(file.number()) != 0) throw_errno("cannot write " + path.string());
}

std::optional<Descriptor> try_lock_file(const fs::path& path) {
  // Linux refuses a plain O_CREAT on another user's file in a sticky folder.
  constexpr int flags = O_CLOEXEC | O_NOFOLLOW;
  Descriptor file(open(path.c_str(), flags | O_RDWR | O_CREAT | O_EXCL, 0644));
  if (file) {
    fchmod(file.number(), 0644);
  } else if (errno == EEXIST) {
    // NFS locks only a file that is open for writing. Another user's, on a local disk, can only be read.
    file = Descriptor(open(path.c_str(), flags | O_RDWR));
    if (!file && errno == EACCES) file = Descriptor(open(path.c_str(), flags | O_RDONLY));
  }
  if (file && flock(file.number(), LOCK_EX | LOCK_NB) == 0) return file;
  if (errno != EWOULDBLOCK) throw_errno("cannot lock " + path.string());
  return std::nullopt;
}

Descriptor lock_file(const fs::path& path) {
  while (true) {
    if (auto lock = try_lock_file(path)) return std::move(*lock);
    usleep(10'000);
  }
}

void make_private_folder(const fs::path& folder) {
  std::error_code error;
  if (fs::create_directories(folder, error)) fs::permissions(folder, fs::perms::owner_all, error);
  if (error) throw InputError(formatted("cannot make the folder '{}': {}", folder.string(), error.message()));
}

void become_owner_of(const fs::path& folder) {
  struct stat status{};
  if (geteuid() != 0 || stat(folder.c_str(), &status) != 0 || status.st_uid == 0) return;
  if (setgroups(0, nullptr) != 0 || setgid(status.st_gid) != 0 || setuid(status.st_uid) != 0)
    throw_errno("cannot become the owner of " + folder.string());
}

void hand_to_owner_of(const fs::path& folder, const fs::path& file) {
  struct stat status{};
  if (geteuid() != 0 || stat(folder.c_str(), &status) != 0) return;
  if (lchown(file.c_str(), status.st_uid, status.st_gid) != 0) throw_errno("cannot hand over " + file.string());
}

std::int64_t disk_usage(const fs::path& folder) {
  auto root = folder.string();
  const std::array<char*, 2> roots{root.data(), nullptr};
  FTS* walk = fts_open(roots.data(), FTS_PHYSICAL | FTS_NOCHDIR, nullptr);
  if (walk == nullptr) throw_errno("cannot read " + root);
  std::int64_t bytes = 0;
  while (const FTSENT* entry = fts_read(walk)) {
    if (entry->fts_info == FTS_D) bytes += entry->fts_statp->st_blocks * 512;
    if (entry->fts_info == FTS_F)
      bytes += entry->fts_statp->st_blocks * 512 /
               static_cast<std::int64_t>(std::max<nlink_t>(1, entry->fts_statp->st_nlink));
  }
  fts_close(walk);
  return bytes;
}

void empty_folder(const fs::path& folder) {
  fs::permissions(folder, fs::perms::owner_all, fs::perm_options::add);
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (fs::is_directory(entry.symlink_status())) empty_folder(entry.path());
    fs::remove(entry.path());
  }
}

void remove_folder(const fs::path& folder) {
  try {
    empty_folder(folder);
    fs::remove(folder);
  } catch (const fs::filesystem_error& error) {
    log_warning(error.what());
  }
}

bool stays_inside(const fs::path& relative_path) {
  const auto normal = relative_path.lexically_normal();
  return normal.is_relative() && (normal.empty() || *normal.begin() != "..");
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  fs::create_directories(parent);
  auto pattern = (fs::canonical(parent) / "archgrid-XXXXXX").string();
  if (mkdtemp(pattern.data()) == nullptr) throw_errno("cannot make a folder in " + parent.string());
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() { remove_folder(path_); }

fs::path user_data_folder() {
  if (const char* data = std::getenv("XDG_DATA_HOME"); data != nullptr && *data != '\0') {
    return fs::path(data) / "archgrid";
  }
  const char* home = std::getenv("HOME");
  return fs::absolute(fs::path(home == nullptr ? "." : home) / ".local/share/archgrid");
}

}  // namespace archgrid
