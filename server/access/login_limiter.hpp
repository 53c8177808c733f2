#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>

#include "core/base/waiting.hpp"

namespace archgrid {

/// Limits the bad tokens that one address may try. Tokens that have worked before are never held up, so one careless
/// client cannot lock out those who share its address. Safe for many threads.
class LoginLimiter {
 public:
  static constexpr int max_failures = 10;
  static constexpr std::chrono::seconds window{60};

  bool may_try(const std::string& address, const std::string& token_sha256,
               SteadyClock::time_point now = SteadyClock::now());
  void note_success(const std::string& token_sha256);
  void note_failure(const std::string& address, const std::string& token_sha256,
                    SteadyClock::time_point now = SteadyClock::now());
  std::int64_t total_failures();

 private:
  struct Failures {
    SteadyClock::time_point since;
    int count = 0;
  };

  std::mutex mutex_;
  std::map<std::string, Failures> by_address_;
  std::set<std::string> good_tokens_;
  SteadyClock::time_point last_swept_;
  std::int64_t total_failures_ = 0;
};

}  // namespace archgrid
