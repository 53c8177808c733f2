#include "agent/folders/work_folder.hpp"

#include <fcntl.h>
#include <re2/re2.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/digest.hpp"
#include "core/base/format.hpp"
#include "core/base/waiting.hpp"

namespace archgrid {
namespace {

bool belongs_to_another_user(const fs::path& path) {
  struct stat status{};
  return lstat(path.c_str(), &status) == 0 && status.st_uid != geteuid();
}

/// Empty if it is held, or if its last holder has just removed it.
Descriptor try_to_hold(const fs::path& path) {
  if (mkdir(path.c_str(), 0700) != 0 && errno != EEXIST) throw_errno("cannot make the work folder " + path.string());
  Descriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  if (!folder && errno != ENOENT) throw_errno("cannot open the work folder " + path.string());
  struct stat held{};
  struct stat named{};
  const bool is_locked = folder && flock(folder.number(), LOCK_EX | LOCK_NB) == 0;
  if (folder && !is_locked && errno != EWOULDBLOCK)
    throw_errno(formatted("cannot lock {}; choose a --work-root whose file system has flock", path.string()));
  if (!is_locked || fstat(folder.number(), &held) != 0 || lstat(path.c_str(), &named) != 0 ||
      held.st_ino != named.st_ino) {
    return Descriptor();
  }
  if (held.st_uid != geteuid())
    throw std::runtime_error(formatted("the work folder {} is another user's", path.string()));
  return folder;
}

}  // namespace

std::string work_folder_name(const Assignment& assignment) {
  const auto& source = assignment.source;
  const Strings parts{project_repository(source), source.matrix_path, name_of(assignment.trust),
                      describe(build_values_of(combination_of(assignment.values)))};
  return "archgrid-" + sha256_hex(join(parts, "\n")).substr(0, 16);
}

std::string work_folder_name_of_project(Assignment assignment) {
  assignment.values.clear();
  return work_folder_name(assignment);
}

std::string random_work_folder_name() { return "archgrid-" + random_hex(8); }

bool is_work_folder(const fs::path& path) {
  static const RE2 name(R"(archgrid-[0-9a-f]{16}(-\d+)?)");
  return path.is_absolute() && RE2::FullMatch(path.filename().string(), name);
}

WorkFolder::WorkFolder(const fs::path& root, const std::string& name) {
  fs::create_directories(root);
  const auto first_choice = fs::canonical(root) / name;
  for (int number = 1; !lock_; ++number) {
    path_ = number == 1 ? first_choice : fs::path(formatted("{}-{}", first_choice.string(), number));
    if (!belongs_to_another_user(path_)) lock_ = try_to_hold(path_);
  }
  empty_folder(path_);
}

WorkFolder::WorkFolder(fs::path path, const Tell& tell, const std::stop_token& stop) : path_(std::move(path)) {
  fs::create_directories(path_.parent_path());
  for (std::string told; true;) {
    const bool is_foreign = belongs_to_another_user(path_);
    if (!is_foreign) lock_ = try_to_hold(path_);
    const auto obstacle =
        lock_ ? "" : formatted("waiting for {}, which another {} has", path_.string(), is_foreign ? "user" : "cell");
    if (std::exchange(told, obstacle) != obstacle) tell(obstacle);
    if (lock_) break;
    if (!sleep_for(Milliseconds(200), stop)) throw std::runtime_error("stopped while waiting for the work folder");
  }
  empty_folder(path_);
}

WorkFolder::WorkFolder(fs::path path) : path_(std::move(path)) {
  if (fs::exists(path_)) lock_ = try_to_hold(path_);
  if (!lock_) throw std::runtime_error(formatted("the work folder {} is gone", path_.string()));
}

WorkFolder::~WorkFolder() {
  if (!is_kept_) remove_folder(path_);
}

void remove_abandoned_work_folders(const fs::path& root, const Paths& spared) {
  for (const auto& path : paths_matching(resolved(root), "archgrid-*")) {
    if (!is_work_folder(path) || contains(spared, path) || belongs_to_another_user(path) ||
        !fs::is_directory(fs::symlink_status(path)))
      continue;
    if (const auto lock = try_to_hold(path)) remove_folder(path);
  }
}

}  // namespace archgrid
