#include "core/starter/project_tree.hpp"

#include <algorithm>
#include <deque>

#include "core/base/errors.hpp"
#include "core/base/terminal_text.hpp"
#include "core/starter/text_search.hpp"

namespace archgrid {
namespace {

// The walk is breadth first, so these cut off only what lies deepest, and folders of data.
constexpr std::size_t max_tree_entries = 100'000;
constexpr std::size_t max_folder_entries = 5'000;
constexpr std::size_t max_project_file_bytes = 4 << 20;

bool is_foreign_folder(const fs::path& folder) {
  const std::string foreign_names =
      R"((?i)^(_?build([-_].*)?|cmake-build.*|_skbuild|dist|_?deps|node_modules|site-packages|__pycache__|.*\.egg-info|)"
      R"(vendor(ed)?|extern(als?)?(_libs)?|(third|3rd)[-_]?party|tpls?|subprojects|submodules)$)";
  if (text_has(folder.filename().string(), foreign_names)) return true;
  std::error_code ignored;
  return std::ranges::any_of(Strings{"CMakeCache.txt", "pyvenv.cfg", "conda-meta", ".git"},
                             [&](const std::string& mark) { return fs::exists(folder / mark, ignored); });
}

/// A name that a script in YAML can hold.
bool is_writable_name(const std::string& name) {
  return !text_has(name, R"([^ -~])") || (plain_text(name) == name && !text_has(name, R"([\t\n]|\xC2\x85)"));
}

}  // namespace

ProjectTree::ProjectTree(fs::path root) : root_(std::move(root)) {
  submodules_ = distinct_captures(code(".gitmodules"), R"((?m)^\s*path\s*=\s*(.*\S))");
  std::deque<std::string> waiting{""};
  for (std::size_t listed = 0; !waiting.empty() && listed + files_.size() < max_tree_entries; ++listed) {
    for (auto& subfolder : list_folder(waiting.front())) waiting.push_back(std::move(subfolder));
    waiting.pop_front();
  }
}

Strings ProjectTree::list_folder(const fs::path& folder) {
  Strings files;
  Strings subfolders;
  std::error_code error;
  std::error_code ignored;
  for (fs::directory_iterator entry(root_ / folder, error);
       entry != fs::directory_iterator() && files.size() + subfolders.size() < max_folder_entries;
       entry.increment(error)) {
    const auto name = entry->path().filename().string();
    const auto path = (folder / name).string();
    if ((name.starts_with('.') && name != ".github") || !is_writable_name(name)) continue;
    if (!entry->is_directory(ignored)) {
      files.push_back(path);
    } else if (!entry->is_symlink(ignored) && !contains(submodules_, path) && !is_foreign_folder(entry->path())) {
      subfolders.push_back(path);
    }
  }
  std::ranges::sort(files);
  std::ranges::sort(subfolders);
  append_all(files_, files);
  return subfolders;
}

Strings ProjectTree::find(const std::string& pattern, const std::string& folder) const {
  const auto prefix = folder == "." ? "" : folder + "/";
  Strings found;
  for (const auto& file : files_) {
    if (file.starts_with(prefix) && text_has(file, pattern)) found.push_back(file);
  }
  return found;
}

bool ProjectTree::has(const fs::path& file) const {
  std::error_code ignored;
  return stays_inside(file) && fs::is_regular_file(root_ / file, ignored);
}

std::string ProjectTree::text(const fs::path& file) const {
  if (!has(file)) return {};
  try {
    return with_replaced(read_file(root_ / file, max_project_file_bytes), R"(\r|^\xEF\xBB\xBF)", "");
  } catch (const InputError&) {
    return {};
  }
}

std::string ProjectTree::code(const fs::path& file) const {
  return with_replaced(text(file), R"((?m)^[ \t]*#.*$)", "");
}

std::optional<Node> ProjectTree::document(const fs::path& file) const {
  if (!has(file)) return std::nullopt;
  try {
    return parse_document(text(file));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

Strings ProjectTree::missing_submodules() const {
  Strings missing;
  for (const auto& path : submodules_) {
    std::error_code error;
    if (fs::is_empty(root_ / path, error) || error) missing.push_back(path);
  }
  return missing;
}

std::string folder_of(const fs::path& file) { return file.has_parent_path() ? file.parent_path().string() : "."; }

std::string path_within(const fs::path& folder, const fs::path& path) {
  auto joined = (folder / path).lexically_normal().string();
  if (joined.size() > 1 && joined.ends_with('/')) joined.pop_back();
  return joined;
}

bool is_side_material(const std::string& path) {
  return text_has(path, R"((?i)(^|/)(docs?|documentation|examples?|samples?|tutorials?|benchmarks?|\.github)(/|$))");
}

std::string path_word(const std::string& path) { return shell_word(path.starts_with('-') ? "./" + path : path); }

const Node& entry_or_nothing(const Node& node, std::string_view key) {
  static const Node nothing;
  const auto* entry = node.kind == Node::Kind::map ? node.find(key) : nullptr;
  return entry != nullptr ? *entry : nothing;
}

}  // namespace archgrid
