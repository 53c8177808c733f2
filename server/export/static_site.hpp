#pragma once

#include <cstddef>
#include <functional>

#include "core/base/files.hpp"
#include "server/http/message.hpp"

namespace archgrid {

/// Answers as to someone without a token, so private projects are left out.
using PageSource = std::function<Response(const std::string& target)>;

PageSource pages_of_folder(const fs::path& data);
PageSource pages_of_server(const std::string& url, const std::string& ca_certificates);

/// Writes the pages of every branch's and tag's current results as files that any web server can serve, from any
/// folder. `site` must be new, empty or an earlier export, whose files it replaces. Returns the number of files.
std::size_t export_static_site(const PageSource& pages, const fs::path& site);

}  // namespace archgrid
