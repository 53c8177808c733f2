#include "core/base/secret_masker.hpp"

#include <algorithm>

namespace archgrid {

SecretMasker::SecretMasker(const Strings& secrets) {
  for (const auto& secret : secrets) {
    for (const auto& line : split(secret, "\r\n")) {
      if (trim(line).size() >= min_bytes) secrets_.emplace_back(trim(line));
    }
  }
}

std::string SecretMasker::mask(std::string_view text) const {
  if (std::ranges::none_of(secrets_,
                           [&](const std::string& secret) { return text.find(secret) != std::string_view::npos; }))
    return std::string(text);
  SecretMasker stream(secrets_);
  const auto start = stream.feed(text);
  return start + stream.finish();
}

std::string SecretMasker::feed(std::string_view chunk) {
  held_ += chunk;
  is_secret_.resize(held_.size());
  auto settled = held_.size();
  for (const auto& secret : secrets_) {
    for (auto start = held_.find(secret); start != std::string::npos; start = held_.find(secret, start + 1)) {
      std::fill_n(is_secret_.begin() + static_cast<std::ptrdiff_t>(start), secret.size(), true);
      holds_secret_ = true;
    }
    for (auto start = held_.size() - std::min(held_.size(), secret.size() - 1); start < settled; ++start) {
      if (secret.starts_with(std::string_view(held_).substr(start))) settled = start;
    }
  }
  return release(settled);
}

std::string SecretMasker::finish() { return release(held_.size()); }

std::string SecretMasker::release(std::size_t length) {
  // Most chunks have no secret, and files may have gigabytes of them.
  auto text = held_.substr(0, holds_secret_ ? 0 : length);
  if (!text.empty()) ends_masked_ = false;
  for (auto i = text.size(); i < length; ++i) {
    if (!is_secret_[i]) text += held_[i];
    if (is_secret_[i] && keeps_lengths_) text += '*';
    if (is_secret_[i] && !keeps_lengths_ && !ends_masked_) text += "***";
    ends_masked_ = is_secret_[i];
  }
  held_.erase(0, length);
  is_secret_.erase(is_secret_.begin(), is_secret_.begin() + static_cast<std::ptrdiff_t>(length));
  holds_secret_ = contains(is_secret_, true);
  return text;
}

}  // namespace archgrid
