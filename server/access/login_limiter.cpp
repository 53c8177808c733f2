#include "server/access/login_limiter.hpp"

#include "core/base/format.hpp"
#include "core/base/log.hpp"

namespace archgrid {

bool LoginLimiter::may_try(const std::string& address, const std::string& token_sha256, SteadyClock::time_point now) {
  const std::lock_guard lock(mutex_);
  const auto failures = by_address_.find(address);
  return failures == by_address_.end() || failures->second.count < max_failures ||
         now - failures->second.since >= window || good_tokens_.contains(token_sha256);
}

void LoginLimiter::note_success(const std::string& token_sha256) {
  const std::lock_guard lock(mutex_);
  good_tokens_.insert(token_sha256);
}

void LoginLimiter::note_failure(const std::string& address, const std::string& token_sha256,
                                SteadyClock::time_point now) {
  const std::lock_guard lock(mutex_);
  ++total_failures_;
  good_tokens_.erase(token_sha256);
  if (now - last_swept_ >= window) {
    std::erase_if(by_address_, [&](const auto& entry) { return now - entry.second.since >= window; });
    last_swept_ = now;
  }
  auto& failures = by_address_[address];
  if (failures.count == 0 || now - failures.since >= window) failures = {now};
  if (++failures.count == max_failures)
    log_warning(formatted("{} has sent {} bad tokens within a minute", address, max_failures));
}

std::int64_t LoginLimiter::total_failures() {
  const std::lock_guard lock(mutex_);
  return total_failures_;
}

}  // namespace archgrid
