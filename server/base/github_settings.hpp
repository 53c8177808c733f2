#pragma once

#include "server/base/repository_rule.hpp"

namespace archgrid {

struct GithubSettings {
  std::string url = "https://github.com";  // or that of a GitHub Enterprise
  std::string ca_certificates;
  fs::path ca_file;
  fs::path token_file;  // read at each use, so that another program can renew it
  std::string webhook_secret;
  std::vector<RepositoryRule> rules;

  std::string api_url() const;
  std::string issuer() const;

  /// "owner/name" for a normalised repository on this GitHub, and else empty.
  std::string name_of_repository(const std::string& repository) const;

  /// Empty without a token file.
  std::string token() const;
};

}  // namespace archgrid
