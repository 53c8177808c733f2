#pragma once

#include <optional>

#include "agent/base/host_lack.hpp"
#include "agent/source/git_access.hpp"

namespace archgrid {

/// Makes a command that writes files leave Git LFS pointers, whatever the owner's git settings say.
Command without_large_files(Command command);

/// Replaces a checkout's Git LFS pointers with their files, which are kept in `store`. A build may do without them, so
/// a failure is returned and not thrown.
std::optional<HostLack> fetch_large_files(const GitAccess& git, const fs::path& checkout, const fs::path& store);

}  // namespace archgrid
