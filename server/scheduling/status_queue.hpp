#pragma once

#include "core/model/messages.hpp"
#include "server/base/github_settings.hpp"

namespace archgrid {

class Connection;

/// Call in the transaction that makes the run. Does nothing unless the server has a token, and a rule for the
/// repository.
void queue_commit_status(const GithubSettings& github, Connection& connection, std::int64_t run_id,
                         const GithubJob& job);

}  // namespace archgrid
