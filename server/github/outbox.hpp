#pragma once

#include <stop_token>

#include "server/github/github_api.hpp"

namespace archgrid {

/// Sends the statuses and comments that are due, one at a time. What fails is tried again later, for about three days.
void send_due_statuses(const GithubLink& link, const std::stop_token& stop);

}  // namespace archgrid
