#pragma once

#include <optional>
#include <vector>

#include "core/base/files.hpp"
#include "core/base/strings.hpp"
#include "core/base/waiting.hpp"
#include "core/model/selection.hpp"
#include "server/base/notify_settings.hpp"

namespace archgrid {

/// Moments that repeat, counted from the Unix epoch.
struct Schedule {
  Milliseconds period;
  Milliseconds offset;

  std::int64_t latest_moment_ms(std::int64_t now_ms) const {
    return now_ms - (now_ms - offset.count()) % period.count();
  }
};

/// One entry of the file that --repositories names.
struct RepositoryRule {
  std::string url;
  std::string repository;     // normalised
  std::string repository_id;  // GitHub's; lets the repository's workflows in
  std::string matrix_path = "archgrid.yml";
  Selection selection;
  std::optional<Milliseconds> poll;
  bool webhook = false;
  Strings branches;  // patterns; empty for the default branch
  Strings tags;
  std::optional<Schedule> schedule;
  bool on_host_change = false;
  std::vector<Address> notify;
  bool bisect = false;

  /// Tells it from the other entries, and stays the same while it means the same runs.
  std::string key() const;
};

/// Throws InputError with the file's name and line.
std::vector<RepositoryRule> load_repository_rules(const fs::path& file);

}  // namespace archgrid
