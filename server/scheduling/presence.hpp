#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include "core/base/waiting.hpp"

namespace archgrid {

/// When hosts, or claims, were last heard of. It is kept in memory on the steady clock: so a heartbeat writes nothing,
/// a clock jump changes nothing, and after a restart everyone has one whole lease to call in.
class Presence {
 public:
  explicit Presence(Milliseconds lease) : lease_(lease) {}

  void hear(const std::string& name) {
    const std::lock_guard lock(mutex_);
    const auto now = SteadyClock::now();
    auto& contact = contacts_.try_emplace(name, Contact{now, now}).first->second;
    if (now - contact.last > lease_) contact.first = now;
    if (contact.first == now) ++arrivals_;
    contact.last = now;
    if (now - last_swept_ < lease_) return;
    std::erase_if(contacts_, [&](const auto& entry) { return now - entry.second.last > lease_; });
    last_swept_ = now;
  }

  /// Gives everyone a whole lease again, as after a restart.
  void renew_grace() {
    const std::lock_guard lock(mutex_);
    grace_start_ = SteadyClock::now();
  }

  bool was_heard(const std::string& name) const {
    const std::lock_guard lock(mutex_);
    return current_contact(name) != nullptr;
  }

  bool is_alive(const std::string& name) const {
    const std::lock_guard lock(mutex_);
    return is_in_grace() || current_contact(name) != nullptr;
  }

  /// Changes whenever `is_alive` does, for any name.
  std::string fingerprint() const {
    const std::lock_guard lock(mutex_);
    if (is_in_grace()) return "all";
    const auto now = SteadyClock::now();
    const auto is_current = [&](const auto& entry) { return now - entry.second.last <= lease_; };
    return std::to_string(arrivals_) + "/" + std::to_string(std::ranges::count_if(contacts_, is_current));
  }

  /// Whether it has been in touch for a whole lease, in which the others could have called in too.
  bool is_settled(const std::string& name) const {
    const std::lock_guard lock(mutex_);
    const auto* contact = current_contact(name);
    return !is_in_grace() && contact != nullptr && contact->last - contact->first >= lease_;
  }

 private:
  /// Without a silence as long as a lease.
  struct Contact {
    SteadyClock::time_point first;
    SteadyClock::time_point last;
  };

  bool is_in_grace() const { return SteadyClock::now() - grace_start_ <= lease_; }

  const Contact* current_contact(const std::string& name) const {
    const auto found = contacts_.find(name);
    return found != contacts_.end() && SteadyClock::now() - found->second.last <= lease_ ? &found->second : nullptr;
  }

  Milliseconds lease_;
  SteadyClock::time_point grace_start_ = SteadyClock::now();
  SteadyClock::time_point last_swept_ = grace_start_;
  std::int64_t arrivals_ = 0;
  mutable std::mutex mutex_;
  std::map<std::string, Contact> contacts_;
};

}  // namespace archgrid
