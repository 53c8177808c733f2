#include "agent/source/snapshot.hpp"

#include <set>

#include "agent/source/checkout.hpp"
#include "core/base/digest.hpp"
#include "core/base/format.hpp"
#include "core/base/mapped_file.hpp"

namespace archgrid {
namespace {

/// By path from the root. An empty folder is listed too.
using Listing = std::set<fs::path>;

void list_git_files(const fs::path& root, const fs::path& below, Listing& listing, Strings& warnings) {
  const auto names = ask_git(root / below, {"ls-files", "-z", "--cached", "--others", "--exclude-standard"});
  if (!names) throw InputError("git cannot list the files of " + (root / below).string());
  for (const auto& name : split(*names, std::string_view("\0", 1))) {
    const auto path = below / name;
    const auto status = fs::symlink_status(root / path);
    if (fs::is_directory(status) && fs::exists(root / path / ".git")) {
      list_git_files(root, path, listing, warnings);
    } else if (fs::exists(status)) {
      listing.insert(path);
      if (!fs::is_directory(status) || !fs::is_empty(root / path)) continue;
      warnings.push_back(
          formatted("the submodule {} is empty; get it with: git submodule update --init --recursive", path.string()));
    }
  }
}

void list_all_files(const fs::path& root, const fs::path& copy, Listing& listing) {
  for (fs::recursive_directory_iterator entry(root), end; entry != end; ++entry) {
    if (entry->path() == copy) {
      entry.disable_recursion_pending();
    } else {
      listing.insert(entry->path().lexically_relative(root));
    }
  }
}

/// Returns a line that changes whenever the entry does. Sockets and the like are left out.
std::string copy_entry(const fs::path& from, const fs::path& to) {
  const auto status = fs::symlink_status(from);
  fs::create_directories(fs::is_directory(status) ? to : to.parent_path());
  if (fs::is_symlink(status)) {
    fs::copy_symlink(from, to);
    return "link " + fs::read_symlink(to).string();
  }
  if (!fs::is_regular_file(status)) return "folder";
  fs::copy_file(from, to);
  fs::last_write_time(to, fs::last_write_time(from));  // or make would regenerate configure scripts
  const bool is_program = (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
  return (is_program ? "program " : "file ") + sha256_hex(MappedFile(to).bytes());
}

/// Builds often ask git for their version. The objects are borrowed, not copied.
void lend_history(const Checkout& checkout, const fs::path& copy) {
  if (checkout.commit.empty()) return;
  // git has accepted the checkout already, whoever owns it, and the other side of a clone would ask again.
  auto clone = git_command(copy, {"clone", "--quiet", "--shared", "--no-checkout", "--upload-pack",
                                  "git -c 'safe.directory=*' upload-pack", "--", checkout.root, "."});
  add_git_setting(clone, "safe.directory", "*");
  run_git(clone);
  run_git(git_command(copy, {"reset", "--quiet", "--soft", checkout.commit}));
  run_git(git_command(copy, {"read-tree", "HEAD"}));
}

}  // namespace

Snapshot::Snapshot(const fs::path& matrix_file, Matrix parsed_matrix, const fs::path& left_out,
                   const fs::path& work_root)
    : copy(work_root, random_work_folder_name()), matrix(std::move(parsed_matrix)) {
  const auto folder = fs::weakly_canonical(matrix_file.parent_path() / matrix.source);
  if (!fs::is_directory(folder))
    throw InputError(formatted("{}: source: there is no folder {}", matrix_file.string(), folder.string()));
  auto checkout = find_checkout(folder);
  if (checkout && folder != checkout->root && ask_git(folder, {"check-ignore", "."})) checkout.reset();
  const auto root = checkout ? checkout->root : folder;
  step_folder = matrix.source.empty() ? "." : folder.lexically_relative(root);

  Listing listing;
  if (checkout) {
    list_git_files(root, {}, listing, warnings);
    lend_history(*checkout, copy.path());
    provenance.ref = checkout->ref;
    provenance.dirty = ask_git(root, {"status", "--porcelain"}) != "";
  } else {
    list_all_files(root, fs::canonical(copy.path()), listing);
  }
  const auto excluded = fs::weakly_canonical(left_out);
  const bool excludes_some = excluded != root && stays_inside(excluded.lexically_relative(root));
  std::string manifest;
  for (const auto& path : listing) {
    if (excludes_some && stays_inside((root / path).lexically_relative(excluded))) continue;
    manifest += formatted("{} {}\n", copy_entry(root / path, copy.path() / path), path.string());
  }
  source = {SourceKind::snapshot, checkout ? checkout->repository : as_repository_url(".", root), sha256_hex(manifest),
            matrix_file.lexically_relative(root)};
}

}  // namespace archgrid
