#pragma once

#include "agent/source/git_access.hpp"
#include "core/model/job.hpp"

namespace archgrid {

/// A bare copy of a repository, which only runs of one trust use. The caller keeps other threads away from it.
class Mirror {
 public:
  Mirror(const AgentSettings& settings, const GitAccess& git);

  const fs::path& path() const { return path_; }

  /// Throws RefusedWork if the repository lacks the commit, or if the run is called trusted and the commit is not.
  void fill_for(const Assignment& assignment) const;

  void fetch_branches_and_tags() const;

 private:
  void make(const std::string& commit) const;
  bool lacks_tags() const;
  bool has_looked_since(std::int64_t run_id) const;
  void remember_deleted_branches(const Strings& earlier_refs) const;
  Strings list_refs() const;

  const GitAccess& git_;
  fs::path path_;
};

inline fs::path mirrors_folder(const AgentSettings& settings) { return fs::absolute(settings.data) / "repositories"; }

}  // namespace archgrid
