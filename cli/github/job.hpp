#pragma once

#include "client/api_client.hpp"
#include "core/model/messages.hpp"

namespace archgrid {

// What the environment of a job on GitHub Actions says. Outside one, neither function changes anything.

/// Without a token, uses the job's OIDC token, with the server's URL as its audience.
void use_job_identity(ServerAccess& server);

/// Adds the job's ref or pull request, unless the request names its own or is for another commit. Gives the request
/// an id that is the same when the job repeats it.
void describe_job(RunRequest& request);

}  // namespace archgrid
