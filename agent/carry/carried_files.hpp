#pragma once

#include "agent/steps/step_runner.hpp"
#include "core/carry/archive.hpp"

namespace archgrid {

/// The files of a built source that go to its tests. Throws InputError for what cannot be carried.
class CarriedFiles {
 public:
  /// Takes what `carry`, `gtest` and `binaries` name; without `carry`, everything. Never git's own folder.
  CarriedFiles(fs::path source_root, const Recipe& recipe, const StepRunner& runner);

  /// Adds a path in the source, with all below it, and with what any links on the way lead to.
  void add(const fs::path& path);

  bool is_in_source(const fs::path& path) const;

  /// Named from the source's root.
  const ArchiveMembers& members() const { return members_; }

 private:
  fs::path root_;
  ArchiveMembers members_;
};

/// The words of the test steps' scripts that could be the names of programs or files.
Strings words_of_tests(const Recipe& recipe);

}  // namespace archgrid
