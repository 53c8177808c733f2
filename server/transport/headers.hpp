#pragma once

#include <map>
#include <string>
#include <vector>

#include "server/base/settings.hpp"
#include "server/http/message.hpp"

namespace archgrid {

/// By lower-case name. The values of a repeated header are joined with commas.
using RequestHeaders = std::map<std::string, std::string>;

/// `peer` is the address at the other end of the connection.
Request request_of(const std::string& method, const std::string& target, RequestHeaders headers,
                   const std::string& peer, const ServerSettings& settings);

/// All but those that frame the body.
std::vector<std::pair<std::string, std::string>> headers_of(const Response& response);

}  // namespace archgrid
