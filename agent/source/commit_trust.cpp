#include "agent/source/commit_trust.hpp"

#include "process/git.hpp"

namespace archgrid {
namespace {

bool is_on_branch_or_tag(const fs::path& mirror, const std::string& commit) {
  return ask_git(mirror, {"rev-list", "--max-count=1", commit + "^{commit}", "--not", "--branches", "--tags", "--"}) ==
         "";
}

}  // namespace

bool is_trusted_commit(const fs::path& mirror, const std::string& commit) {
  if (is_on_branch_or_tag(mirror, commit)) return true;
  const auto lines = split(ask_git(mirror, {"rev-parse", commit + "^{tree}", commit + "^@"}).value_or(""), "\n");
  if (lines.size() != 3) return false;  // its tree and two parents
  return is_on_branch_or_tag(mirror, lines[1]) && is_on_branch_or_tag(mirror, lines[2]) &&
         ask_git(mirror, {"merge-tree", "--write-tree", "--no-messages", lines[1], lines[2]}) == lines[0];
}

}  // namespace archgrid
