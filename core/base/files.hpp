#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace archgrid {

namespace fs = std::filesystem;

/// Throws std::system_error for the current errno.
[[noreturn]] void throw_errno(const std::string& action);

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int number() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

/// Throws InputError if the file cannot be read or is longer than `limit` bytes.
std::string read_file(const fs::path& path, std::size_t limit = std::string::npos);

/// A token or secret, without the spaces and byte-order mark that editors add. Throws InputError unless it is one line.
std::string read_word(const fs::path& path);

/// Makes the parent folders too.
void write_file(const fs::path& path, std::string_view content);
/// For its owner alone, and whole or not at all. What stood at the path is replaced, and never followed.
void write_private_file(const fs::path& path, std::string_view content);

/// The same, and it outlasts a loss of power.
void write_durable_file(const fs::path& path, std::string_view content);

/// Of a folder, this saves its list of names.
void flush_to_disk(const fs::path& path);

void write_all(const Descriptor& file, std::string_view content);

/// An exclusive lock that ends with the descriptor or the process, whichever user made the file.
/// Empty when someone else holds it.
std::optional<Descriptor> try_lock_file(const fs::path& path);

/// Like try_lock_file, but waits.
Descriptor lock_file(const fs::path& path);

/// A new folder is for its owner alone. Throws InputError.
void make_private_folder(const fs::path& folder);

/// Under sudo, makes this process the user who owns the folder, so that a service can use the files that it leaves.
void become_owner_of(const fs::path& folder);

/// Under sudo, gives a file to the user who owns the folder.
void hand_to_owner_of(const fs::path& folder, const fs::path& file);

/// The space that a folder's files take, without following links. What cannot be read is left out.
std::int64_t disk_usage(const fs::path& folder);

/// Removes a folder's content even where it is read-only. Never follows links.
void empty_folder(const fs::path& folder);

/// The same with the folder itself. A failure is logged, not thrown.
void remove_folder(const fs::path& folder);

/// Whether a relative path names something at or below the folder that it starts from.
bool stays_inside(const fs::path& relative_path);

/// A private folder that is removed with the object.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const fs::path& parent = fs::temp_directory_path());
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

/// Where archgrid keeps a user's data: $XDG_DATA_HOME/archgrid, or ~/.local/share/archgrid.
fs::path user_data_folder();

}  // namespace archgrid
