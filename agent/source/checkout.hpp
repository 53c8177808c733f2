#pragma once

#include <optional>
#include <string>

#include "process/git.hpp"

namespace archgrid {

/// Where a working tree stands.
struct Checkout {
  fs::path root;
  std::string repository;  // the URL of `origin` without any password, or else the root's own file:// URL
  std::string commit;      // empty before the first commit
  std::string ref;         // empty when detached
};

/// Empty outside git. Throws InputError if git refuses a repository that is there.
std::optional<Checkout> find_checkout(const fs::path& folder);

/// A local path, taken from `base`, becomes a file:// URL.
std::string as_repository_url(const std::string& url_or_path, const fs::path& base);

}  // namespace archgrid
