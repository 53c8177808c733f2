#pragma once

#include "server/access/caller.hpp"
#include "server/store/database.hpp"

namespace archgrid {

// Each change is recorded as an admin action, in the same transaction.

struct NewToken {
  Token token;
  std::string secret;  // shown once
};

/// An invitation expires within an hour unless it says otherwise, and within a week at the latest.
NewToken issue_token(Database& database, const Caller& caller, Token wanted);

void revoke(Database& database, const Caller& caller, std::int64_t token_id);

/// Turns the caller's invitation into a host's own credential, once. The same request may be repeated.
Token accept_join(Database& database, const Caller& caller, const JoinRequest& request);

}  // namespace archgrid
