#pragma once

#include "server/access/caller.hpp"
#include "server/context.hpp"

namespace archgrid {

// Each change is recorded as an admin action, in the same transaction.

struct NewToken {
  Token token;
  std::string secret;  // shown once
};

/// An invitation expires within an hour unless it says otherwise, and within a week at the latest.
NewToken issue_token(Context& context, const Caller& caller, Token wanted);

void revoke(Context& context, const Caller& caller, std::int64_t token_id);

/// Turns the caller's invitation into a host's own credential, once. The same request may be repeated.
Token accept_join(Context& context, const Caller& caller, const JoinRequest& request);

}  // namespace archgrid
