#pragma once

#include <map>
#include <stop_token>

#include "core/base/file_slice.hpp"
#include "core/model/artifact.hpp"

namespace archgrid {

inline constexpr std::int64_t max_archive_bytes = std::int64_t{32} << 30;  // once unpacked
inline constexpr std::int64_t max_archive_members = 1'000'000;

/// By their names in an archive: files, links, and folders, which do not bring their content.
using ArchiveMembers = std::map<fs::path, fs::path>;

enum class Compression : std::uint8_t { none, zstd };

/// It keeps no owner and no time, and every link becomes a relative one. Throws InputError past the limits.
Archive write_archive(const fs::path& target, const ArchiveMembers& members, Compression compression,
                      const std::stop_token& stop = {});

/// Verifies the digest, then adds the members to a folder, in place of what has their names. All get one time, so that
/// make finds nothing to do. Throws InputError for damage, for a member or link that leaves the folder, and past the
/// size that `expected` gives.
void unpack_archive(const FileSlice& slice, const Archive& expected, const fs::path& folder,
                    const std::stop_token& stop = {});

/// Where the files of an uncompressed archive lie in it. Throws InputError.
std::map<std::string, FileSlice> locate_members(const FileSlice& slice);

}  // namespace archgrid
