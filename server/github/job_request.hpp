#pragma once

#include "core/model/messages.hpp"
#include "server/access/caller.hpp"
#include "server/github/github_api.hpp"

namespace archgrid {

/// Makes a request say only what its caller can vouch for, or refuses it:
/// - with an OIDC token, the ref, pull request and trust come from the claims, and the commit must be the job's;
/// - an event that strangers can cause gives only a fork's run, which needs an approver;
/// - Dependabot's commits run as a fork's;
/// - an approver must have write access, and the commit must still be the pull request's head.
/// Without a matrix text, it fetches that from a listed repository.
void vet_run_request(const GithubLink& link, const Caller& caller, RunRequest& request);

}  // namespace archgrid
