#pragma once

#include <string_view>
#include "core/base/files.hpp"

namespace archgrid {

/// An attempt's log, in a file. One that is too long, or finds the disk full, keeps its start and its end.
class SpooledLog {
 public:
  /// Goes on with what the file holds.
  explicit SpooledLog(const fs::path& file);

  void append(std::string_view bytes);

  /// Adds the end. What the disk has no room for can still be read.
  void close();

  std::int64_t size() const { return stored_bytes_ + (is_closed_ ? std::ssize(unstored_) : 0); }

  /// At least one byte, from an offset below the size.
  std::string read(std::int64_t offset, std::size_t limit) const;

 private:
  void store_up_to(std::int64_t limit_bytes);

  Descriptor file_;
  std::int64_t stored_bytes_;
  std::int64_t dropped_bytes_ = 0;
  std::string unstored_;
  bool is_closed_ = false;
};

}  // namespace archgrid
