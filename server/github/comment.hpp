#pragma once

#include "server/github/github_api.hpp"

namespace archgrid {

/// Makes this server's one comment on the pull request show its latest runs. Safe to repeat after any failure.
void update_comment(const GithubLink& link, GithubApi& github, const std::string& repository,
                    std::int64_t pull_request);

}  // namespace archgrid
