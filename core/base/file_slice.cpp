#include "core/base/file_slice.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "core/base/digest.hpp"

namespace archgrid {

std::string FileSlice::read(std::int64_t from, std::size_t limit) const {
  std::string chunk(std::clamp<std::int64_t>(bytes - from, 0, static_cast<std::int64_t>(limit)), '\0');
  if (chunk.empty()) return chunk;
  const Descriptor input(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  if (!input || pread(input.number(), chunk.data(), chunk.size(), offset + from) != std::ssize(chunk))
    throw_errno("cannot read " + file.string());
  return chunk;
}

std::string FileSlice::sha256() const {
  std::int64_t done = 0;
  return sha256_hex_of_chunks([&] { return read(std::exchange(done, done + chunk_bytes)); });
}

void append_to_file(const fs::path& file, std::string_view bytes) {
  const Descriptor output(open(file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
  if (!output) throw_errno("cannot write " + file.string());
  write_all(output, bytes);
}

bool is_whole(const FileSlice& slice) {
  return slice.bytes == 0 || size_of_file(slice.file) >= slice.offset + slice.bytes;
}

std::int64_t size_of_file(const fs::path& file) {
  std::error_code error;
  const auto bytes = fs::file_size(file, error);
  return error ? 0 : static_cast<std::int64_t>(bytes);
}

}  // namespace archgrid
