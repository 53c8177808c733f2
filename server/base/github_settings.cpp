#include "server/base/github_settings.hpp"

#include "core/model/source.hpp"

namespace archgrid {
namespace {

constexpr std::string_view scheme = "https://";

/// The other kind of GitHub Enterprise runs on its owner's server.
bool is_hosted(const std::string& url) { return url == "https://github.com" || url.ends_with(".ghe.com"); }

}  // namespace

std::string GithubSettings::api_url() const {
  return is_hosted(url) ? "https://api." + url.substr(scheme.size()) : url + "/api/v3";
}

std::string GithubSettings::issuer() const {
  if (url == "https://github.com") return "https://token.actions.githubusercontent.com";
  return is_hosted(url) ? "https://token.actions." + url.substr(scheme.size()) : url + "/_services/token";
}

std::string GithubSettings::name_of_repository(const std::string& repository) const {
  auto host = normalise_repository(url + "/x");
  host.pop_back();
  return repository.starts_with(host) ? repository.substr(host.size()) : "";
}

std::string GithubSettings::token() const { return token_file.empty() ? "" : read_word(token_file); }

}  // namespace archgrid
