#pragma once

#include <map>
#include <string>

#include "core/base/files.hpp"

namespace archgrid {

struct GitLogin {
  std::string user;
  std::string token;
};

/// By host, from lines of "HOST TOKEN" or "HOST USER TOKEN". Throws InputError, which never quotes the file.
std::map<std::string, GitLogin> load_git_credentials(const fs::path& file);

}  // namespace archgrid
