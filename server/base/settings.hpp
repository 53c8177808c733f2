#pragma once

#include <string>

#include "core/base/files.hpp"
#include "core/base/strings.hpp"
#include "core/base/waiting.hpp"
#include "server/base/github_settings.hpp"
#include "server/base/notify_settings.hpp"

namespace archgrid {

struct ServerSettings {
  fs::path data;
  std::string listen = "127.0.0.1:8080";
  Milliseconds lease = std::chrono::seconds(60);      // of silence, before an agent counts as gone
  Milliseconds card_wait = std::chrono::minutes(15);  // for a card or host that is away, before `error`
  std::string local_host;                             // set by `archgrid run`: the only host, and its runs are local
  fs::path tls_certificate;                           // PEM, with its chain
  fs::path tls_key;
  std::string public_url;           // as browsers reach the server, with any path prefix and no last slash
  Strings trusted_proxies;          // addresses whose X-Forwarded-For is believed
  bool private_projects = false;    // for new ones
  std::int64_t keep_logs_days = 0;  // zero for ever
  std::int64_t keep_runs_days = 0;
  std::int64_t artifact_bytes = std::int64_t{20} << 30;
  Milliseconds artifact_age = std::chrono::days(1);
  std::int64_t output_bytes = std::int64_t{20} << 30;
  Milliseconds output_age = std::chrono::days(30);
  bool packs = false;  // set by `archgrid pack`: each cell is only built, for its bundle
  std::int64_t max_connections = 4096;
  Milliseconds idle_limit = std::chrono::seconds(75);
  GithubSettings github = GithubSettings();  // or GCC may destroy it twice: see scripts/lib/tidy_plugin.cpp

  NotifySettings notify = NotifySettings();
  std::string machine_name;  // for links, where it listens on every address and has no public URL

  /// As other machines can reach the server, as far as this one can tell from where it listens.
  std::string outside_url(std::string own_url) const;

  /// The owner's own, and those of every repository.
  std::vector<Address> all_addresses() const;

  /// Such as "/archgrid"; empty without one.
  std::string path_prefix() const {
    return public_url.substr(std::min(public_url.find('/', std::string_view("https://").size()), public_url.size()));
  }

  /// What an invited host needs to trust a self-signed certificate. Empty for any other, and behind a proxy, whose
  /// certificate the host will see instead.
  std::string key_to_pin() const;

  bool is_local() const { return !local_host.empty(); }
};

}  // namespace archgrid
