#include "server/base/settings.hpp"

#include <re2/re2.h>

#include "core/base/key_pin.hpp"

namespace archgrid {

std::string ServerSettings::outside_url(std::string own_url) const {
  static const RE2 loopback(R"(127\.0\.0\.1)");
  if (!public_url.empty()) return public_url;
  if (listen.starts_with("0.0.0.0:") || listen.starts_with("[::]:")) RE2::Replace(&own_url, loopback, machine_name);
  return own_url;
}

std::vector<Address> ServerSettings::all_addresses() const {
  auto addresses = notify.addresses;
  for (const auto& rule : github.rules) addresses.insert(addresses.end(), rule.notify.begin(), rule.notify.end());
  return addresses;
}

std::string ServerSettings::key_to_pin() const {
  static const RE2 with_port(R"(^https://[^/]*:(\d+)(?:/|$))");
  std::string public_port = "443";
  RE2::PartialMatch(public_url, with_port, &public_port);
  const bool is_reached_directly = public_url.empty() || listen.ends_with(":" + public_port);
  if (tls_certificate.empty() || !trusted_proxies.empty() || !is_reached_directly) return {};
  return read_self_signed(read_file(tls_certificate, 1 << 20)).pin;
}

}  // namespace archgrid
