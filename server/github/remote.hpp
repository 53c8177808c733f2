#pragma once

#include <map>
#include <stop_token>

#include "server/base/github_settings.hpp"

namespace archgrid {

// Reads a repository with git, and the server's own credentials. Both throw if git fails.

struct RemoteRefs {
  std::string default_branch;                  // such as refs/heads/main
  std::map<std::string, std::string> commits;  // of branches and tags, by full name
};

RemoteRefs list_remote_refs(const GithubSettings& github, const RepositoryRule& rule, const std::stop_token& stop);

/// Throws InputError if the commit has no such file, or one too large for a matrix.
std::string fetch_matrix_text(const GithubSettings& github, const RepositoryRule& rule, const std::string& commit,
                              const std::string& path, const std::stop_token& stop = {});

}  // namespace archgrid
