#pragma once

#include <optional>
#include "core/model/messages.hpp"
#include "server/access/caller.hpp"
#include "server/context.hpp"

namespace archgrid {

/// Empty when nothing fits this host. Two agents never get one cell.
std::optional<Assignment> claim_next_cell(Context& context, const Caller& caller, const Claim& claim);

}  // namespace archgrid
