#pragma once

#include <string>
#include <string_view>

#include "core/base/json_fwd.hpp"
#include "core/base/names.hpp"

namespace archgrid {

ARCHGRID_ENUM(SourceKind, commit, bundled, snapshot);

struct Source {
  SourceKind kind = SourceKind::commit;
  std::string repository;   // a URL; "builtin:NAME" for a bundled suite
  std::string digest;       // the full commit id, or the SHA-256 of the files
  std::string matrix_path;  // the matrix file, from the repository's root; for a bundled suite, only its name

  auto operator<=>(const Source&) const = default;
};
ARCHGRID_DECLARE_JSON(Source);

inline constexpr std::string_view builtin_prefix = "builtin:";

/// One spelling for each repository: "github.com/owner/name" for its https and ssh URLs, "file:///path" for a
/// folder. Throws InputError for anything else, and for a URL that holds a password.
std::string normalise_repository(std::string_view url);

std::string file_url_of(std::string absolute_path);

/// Patterns are URLs or normalised names with wildcards. A `*` in the host never reaches into the path.
/// Throws InputError for a pattern that could match nothing.
std::string normalise_repository_pattern(std::string_view pattern);
bool is_repository_allowed(std::string_view url, const Strings& normalised_patterns);

/// A token's scope holds repository patterns, and names such as builtin:kernels.
std::string normalise_scope_entry(std::string_view entry);

/// `repository` is a project's, so it is normalised already. An empty scope holds everything.
bool is_in_scope(const std::string& repository, const Strings& scope);

/// The normalised repository, or the bundled suite's name.
std::string project_repository(const Source& source);

bool is_commit_id(std::string_view text);

/// Dependabot's branches hold code from strangers that nobody has read yet, so they count as forks, as on GitHub.
inline constexpr const char* dependabot_branches = "dependabot[/_-]*";
bool is_dependabot_branch(const std::string& ref_or_name);

/// From what GitHub says of a job.
bool is_dependabot_job(const std::string& event, const std::string& actor, const std::string& ref,
                       const std::string& head_ref);

}  // namespace archgrid
