#include "agent/source/mirror.hpp"

#include <set>

#include "agent/base/refused_work.hpp"
#include "agent/source/commit_trust.hpp"
#include "core/base/digest.hpp"
#include "core/base/format.hpp"
#include "core/base/log.hpp"
#include "core/base/waiting.hpp"

namespace archgrid {
namespace {

constexpr std::int64_t days_of_trust_after_deletion = 30;

/// Marks a mirror while git writes to it. After a loss of power it may hold stale locks or torn files, so it goes.
class MirrorUpdate {
 public:
  explicit MirrorUpdate(const fs::path& mirror) : mark_(mark_of(mirror)) {
    fs::create_directories(mirror);
    write_durable_file(mark_, "");
  }
  MirrorUpdate(const MirrorUpdate&) = delete;
  MirrorUpdate& operator=(const MirrorUpdate&) = delete;
  ~MirrorUpdate() {
    std::error_code ignored;
    fs::remove(mark_, ignored);
  }

  static fs::path mark_of(const fs::path& mirror) { return mirror / "archgrid-unfinished"; }

 private:
  fs::path mark_;
};

fs::path last_run_file(const fs::path& mirror) { return mirror / "archgrid-last-run"; }

}  // namespace

Mirror::Mirror(const AgentSettings& settings, const GitAccess& git)
    : git_(git),
      path_(mirrors_folder(settings) / name_of(git.trust()) /
            sha256_hex(normalise_repository(git.url())).substr(0, 32)) {}

void Mirror::make(const std::string& commit) const {
  if (fs::exists(path_ / "HEAD") && !fs::exists(MirrorUpdate::mark_of(path_))) return;
  fs::remove_all(path_);
  const MirrorUpdate update(path_);
  try {
    git_.run(path_, git_init_for(commit));
    git_.run(path_, {"config", "core.fsync", "all"});
  } catch (const std::runtime_error&) {
    remove_folder(path_);
    throw;
  }
}

/// A line "COMMIT REF" for each branch, there or deleted.
Strings Mirror::list_refs() const {
  return split(git_.run(path_, {"for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", deleted_branches}),
               "\n");
}

/// A squash merge deletes a branch while cells of its commit still wait. Each is kept as DELETED/DAY/COMMIT.
void Mirror::remember_deleted_branches(const Strings& earlier_refs) const {
  const auto today = unix_time_ms() / Milliseconds(std::chrono::days(1)).count();
  std::set<std::string> present;
  for (const auto& line : list_refs()) present.insert(split(line, " ").back());
  for (const auto& line : earlier_refs) {
    const auto commit = split(line, " ").front();
    const auto ref = split(line, " ").back();
    if (ref.starts_with(deleted_branches)) {
      if (today - parse_integer(split(ref, "/").at(2)).value_or(0) > days_of_trust_after_deletion)
        git_.run(path_, {"update-ref", "-d", ref});
    } else if (!present.contains(ref) && !is_dependabot_branch(ref)) {
      git_.run(path_, {"update-ref", formatted("{}/{}/{}", deleted_branches, today, commit), commit});
    }
  }
}

void Mirror::fetch_branches_and_tags() const {
  const MirrorUpdate update(path_);
  const auto earlier_refs = list_refs();
  git_.run(git_.to_repository(path_, {"fetch", "--quiet", "--prune", "--", git_.url(), "+refs/heads/*:refs/heads/*",
                                      "+refs/tags/*:refs/tags/*"}),
           git_.url());
  remember_deleted_branches(earlier_refs);
}

/// A commit may get a tag after it was mirrored, and builds ask `git describe` for their version.
bool Mirror::lacks_tags() const {
  auto listing = git_.to_repository(path_, {"ls-remote", "--tags", "--refs", "--", git_.url()});
  listing.timeout = std::chrono::minutes(2);
  try {
    return git_.run(listing, git_.url()) !=
           git_.run(path_, {"for-each-ref", "--format=%(objectname)%09%(refname)", "refs/tags"});
  } catch (const std::runtime_error& error) {
    log_warning(formatted("the mirror may lack the newest tags: {}", error.what()));
    return false;
  }
}

/// Ids start again after a restore, or on another server, so the note soon ceases to count.
bool Mirror::has_looked_since(std::int64_t run_id) const {
  const auto note = last_run_file(path_);
  return fs::exists(note) && parse_integer(read_file(note)) >= run_id &&
         fs::file_time_type::clock::now() - fs::last_write_time(note) < std::chrono::minutes(10);
}

void Mirror::fill_for(const Assignment& assignment) const {
  const auto& commit = assignment.source.digest;
  const auto has_commit = [&] { return ask_git(path_, {"cat-file", "-e", commit + "^{commit}"}).has_value(); };
  const auto will_do = [&] {
    return assignment.trust == Trust::trusted ? is_trusted_commit(path_, commit) : has_commit();
  };
  make(commit);
  fs::last_write_time(path_, fs::file_time_type::clock::now());  // its last use
  const bool is_new_run = !has_looked_since(assignment.run_id);
  const bool is_current = will_do() && !(is_new_run && lacks_tags());
  if (!is_current) fetch_branches_and_tags();
  if (is_new_run) write_file(last_run_file(path_), std::to_string(assignment.run_id));
  if (is_current) return;
  try {
    // A pull request's commit is on no branch.
    const MirrorUpdate update(path_);
    if (!has_commit())
      git_.run(git_.to_repository(path_, {"fetch", "--quiet", "--no-tags", "--", git_.url(), commit}), git_.url());
  } catch (const std::runtime_error&) {
    throw RefusedWork(formatted("{} has no commit {}; has it been pushed?", git_.url(), commit));
  }
  if (will_do()) return;
  throw RefusedWork(
      formatted("commit {:.12} is not trusted: it is on no branch or tag of {}, Dependabot's aside, nor a plain merge "
                "of two that are; push it to a branch, or trigger it with --fork",
                commit, git_.url()));
}

}  // namespace archgrid
