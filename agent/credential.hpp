#pragma once

#include <optional>

#include "client/api_client.hpp"
#include "core/base/files.hpp"

namespace archgrid {

/// What a host keeps of a join.
struct Credential {
  ServerAccess server;
  std::string host;
};

std::optional<Credential> load_credential(const fs::path& data);

/// Exchanges the invitation, which is the token of `server`, for a credential, and saves that in the data folder.
Credential join_server(const ServerAccess& server, const std::string& host, const fs::path& data);

}  // namespace archgrid
