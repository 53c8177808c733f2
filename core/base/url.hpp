#pragma once

#include <map>
#include <string>
#include <vector>

namespace archgrid {

// Boost.URL does not read whole addresses here: release 1.81 takes the host 127.0.0.1.example.org for 127.0.0.1.
// Text that a URL should have escaped, such as '|' or a stray '%', is read as it stands: browsers and people send it.

using UrlParameters = std::map<std::string, std::string>;

/// From "a=1&b=two+words", as a query or a form has them. Of a repeated name, the last counts.
UrlParameters parse_query(std::string_view query);

/// Adds to any query that `path` has, and leaves out the parameters that are empty.
std::string with_query(const std::string& path, const std::vector<std::pair<std::string, std::string>>& parameters);

std::string percent_encode(std::string_view text);
std::string percent_decode(std::string_view text);

}  // namespace archgrid
