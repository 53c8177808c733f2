#include "agent/outputs/output_search.hpp"

#include "agent/inventory/host_environment.hpp"
#include "core/base/format.hpp"
#include "core/model/outputs.hpp"

namespace archgrid {
namespace {

constexpr std::size_t max_configure_logs = 20;

bool is_real_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(fs::symlink_status(path, ignored));
}

/// Visits all that lies below a folder, without following links or entering .git, until `visit` returns false.
void walk_folder(const fs::path& folder, const std::function<bool(const fs::path&)>& visit) {
  std::error_code error;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
  for (; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    if (entry->path().filename() == ".git") {
      entry.disable_recursion_pending();
    } else if (!visit(entry->path())) {
      return;
    }
  }
}

/// What one part of a pattern names in a folder. "**" is the folder and all those below it.
Paths matches_of_part(const fs::path& folder, const std::string& part) {
  if (part != "**") return paths_named(folder, part);
  Paths folders{folder};
  walk_folder(folder, [&](const fs::path& entry) {
    if (is_real_folder(entry)) folders.push_back(entry);
    return true;
  });
  return folders;
}

class OutputSearch {
 public:
  explicit OutputSearch(fs::path source) : source_(std::move(source)) {}

  /// Part by part, so that no wildcard looks behind a link that leads out.
  void add_matches(const fs::path& folder, const std::string& pattern) {
    Paths paths{folder};
    for (const auto& part : split(pattern, "/")) {
      for (const auto& parent : std::exchange(paths, {})) {
        if (real_path_of(parent)) std::ranges::move(matches_of_part(parent, part), std::back_inserter(paths));
      }
    }
    if (paths.empty()) found.unmatched_rules.push_back(pattern);
    for (const auto& path : paths) add(path);
  }

  void add_configure_logs() {
    if (!real_path_of(source_)) return;
    const Strings names{"CMakeError.log", "CMakeConfigureLog.yaml", "config.log", "meson-log.txt"};
    std::size_t count = 0;
    walk_folder(source_, [&](const fs::path& entry) {
      if (!contains(names, entry.filename())) return true;
      add_file(entry);
      return ++count < max_configure_logs;
    });
  }

  FoundOutputs found;

 private:
  std::string name_of_path(const fs::path& path) const { return path.lexically_normal().lexically_relative(source_); }

  /// Nothing for what must not be read.
  std::optional<fs::path> real_path_of(const fs::path& path) {
    std::error_code error;
    auto real = fs::canonical(path, error);
    const auto inside = real.lexically_relative(source_);
    if (!error && stays_inside(inside) && !contains(inside, ".git")) return real;
    found.leave_out(name_of_path(path), "it leads out of the source, or nowhere");
    return std::nullopt;
  }

  void add(const fs::path& path) {
    const auto real = is_full_ ? std::nullopt : real_path_of(path);
    if (!real) return;
    if (!is_real_folder(*real)) return add_file(path);
    walk_folder(path, [&](const fs::path& entry) {
      if (!is_real_folder(entry)) add_file(entry);
      return !is_full_;
    });
  }

  void add_file(const fs::path& path) {
    const auto name = name_of_path(path);
    const auto real = real_path_of(path);
    if (!real || found.files.contains(name)) return;
    if (std::error_code ignored; !fs::is_regular_file(*real, ignored))
      return found.leave_out(name, "it is not a plain file");
    if (!is_output_path(name)) return found.leave_out(name, "its name is too long, or is not printable UTF-8");
    is_full_ = found.files.size() == max_output_files;
    if (is_full_) {
      found.left_out.insert(found.left_out.begin(),
                            formatted("{} and any later ones: the limit is {} files", name, max_output_files));
    } else {
      found.files[name] = *real;
    }
  }

  fs::path source_;
  bool is_full_ = false;
};

}  // namespace

void FoundOutputs::leave_out(const std::string& path, const std::string& reason) {
  const auto line = formatted("{}: {}", path, reason);
  if (contains(left_out, line) || left_out.size() > max_listed_omissions) return;
  left_out.push_back(left_out.size() < max_listed_omissions ? line : "further files, which are not listed");
}

FoundOutputs search_outputs(const fs::path& source, const fs::path& step_folder, const std::vector<OutputRule>& rules,
                            Ending ending) {
  OutputSearch search(source);
  if (ending == Ending::build_failure) search.add_configure_logs();
  for (const auto& rule : rules) {
    if (rule.when == KeepWhen::always || ending != Ending::success) search.add_matches(step_folder, rule.path);
  }
  return std::move(search.found);
}

}  // namespace archgrid
