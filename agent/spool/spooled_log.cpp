#include "agent/spool/spooled_log.hpp"

#include <fcntl.h>
#include <unistd.h>
#include "core/base/format.hpp"
#include "core/model/messages.hpp"

namespace archgrid {
namespace {

constexpr std::size_t kept_end_bytes = 1 << 20;
constexpr std::int64_t kept_start_bytes = max_log_bytes - 3 * kept_end_bytes;

}  // namespace

SpooledLog::SpooledLog(const fs::path& file)
    : file_(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)),
      stored_bytes_(std::max<std::int64_t>(0, lseek(file_.number(), 0, SEEK_END))) {}

void SpooledLog::append(std::string_view bytes) {
  unstored_ += bytes;
  if (dropped_bytes_ == 0) store_up_to(kept_start_bytes);
  if (unstored_.size() < 2 * kept_end_bytes) return;
  dropped_bytes_ += static_cast<std::int64_t>(unstored_.size() - kept_end_bytes);
  unstored_.erase(0, unstored_.size() - kept_end_bytes);
}

void SpooledLog::close() {
  if (std::exchange(is_closed_, true)) return;
  if (dropped_bytes_ > 0)
    unstored_.insert(0, formatted("\n[archgrid] {} bytes of this log are left out\n", dropped_bytes_));
  store_up_to(max_log_bytes);
  fdatasync(file_.number());
}

std::string SpooledLog::read(std::int64_t offset, std::size_t limit) const {
  if (offset >= stored_bytes_) return unstored_.substr(offset - stored_bytes_, limit);
  std::string bytes(std::min<std::size_t>(stored_bytes_ - offset, limit), '\0');
  if (pread(file_.number(), bytes.data(), bytes.size(), offset) != std::ssize(bytes))
    throw_errno("cannot read the log");
  return bytes;
}

void SpooledLog::store_up_to(std::int64_t limit_bytes) {
  while (!unstored_.empty() && stored_bytes_ < limit_bytes) {
    const auto count =
        write(file_.number(), unstored_.data(), std::min<std::size_t>(unstored_.size(), limit_bytes - stored_bytes_));
    if (count <= 0) return;
    stored_bytes_ += count;
    unstored_.erase(0, count);
  }
}

}  // namespace archgrid
