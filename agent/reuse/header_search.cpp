#include "agent/reuse/header_search.hpp"

#include <re2/re2.h>

#include <set>

#include "agent/reuse/build_environment_link.hpp"
#include "core/base/digest.hpp"
#include "core/base/mapped_file.hpp"

namespace archgrid {
namespace {

using Names = std::set<std::string>;

/// The prerequisites of the file's first rule.
Paths read_dependencies(const fs::path& file) {
  static const RE2 continuation(R"(\\\n)");
  static const RE2 word(R"(((?:\\ |\S)+))", RE2::Latin1);
  static const RE2 escaped(R"(\\([ #]))");
  auto text = read_file(file);
  RE2::GlobalReplace(&text, continuation, " ");
  text = text.substr(0, text.find('\n'));
  re2::StringPiece rest(text);
  rest.remove_prefix(text.find(": ") == std::string::npos ? text.size() : text.find(": ") + 2);
  Paths paths;
  for (std::string path; RE2::FindAndConsume(&rest, word, &path); paths.push_back(fs::absolute(path)))
    RE2::GlobalReplace(&path, escaped, R"(\1)");
  return paths;
}

void add_parts(const fs::path& path, Names& names) {
  for (const auto& part : path) names.insert(part);
}

/// Adds the names that the file asks about. False if it reads a file through the assembler, or is the project's own
/// and asks about a name that a macro makes.
bool add_names_asked_about(const fs::path& file, bool is_own, Names& names) {
  // A macro that only wraps the question is passed over, as its uses have the names.
  static const RE2 sign(R"((?i)define\s+\w*has_include\w*\(.*|(incbin|\.include\s*\\")|)"
                        R"((has_(?:include|embed))\w*\s*\(\s*(?:[<"]([^>"\n]+))?)",
                        RE2::Latin1);
  const MappedFile content(file);
  re2::StringPiece rest(content.bytes().data(), content.bytes().size());
  for (std::string directive, question, name; RE2::FindAndConsume(&rest, sign, &directive, &question, &name);) {
    if (!directive.empty() || (is_own && !question.empty() && name.empty())) return false;
    add_parts(name, names);
  }
  return true;
}

/// Collects the files that a path made of some names could reach.
class ReachableFiles {
 public:
  explicit ReachableFiles(const Names& names) : names_(names) {}

  void search(const fs::path& folder) {
    const auto real = resolved(folder);
    if (real != folder) found.insert(folder.string() + " -> " + real.string());
    if (!searched_.insert(real).second) return;
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(real, absent)) {
      const auto& path = entry.path();
      if (path.extension() == ".gch" || path.extension() == ".pch")
        has_precompiled_header |= names_.contains(path.stem());
      if (!names_.contains(path.filename())) continue;
      if (entry.is_directory(absent)) {
        search(path);
      } else {
        found.insert(path);
      }
    }
  }

  Names found;
  bool has_precompiled_header = false;

 private:
  const Names& names_;
  std::set<fs::path> searched_;
};

}  // namespace

std::optional<std::string> header_search_digest(const CompileCommand& command, const fs::path& work_folder) {
  const auto is_own = [&](const fs::path& path) { return stays_inside(path.lexically_relative(work_folder)); };
  const auto dependencies = read_dependencies(command.dependency_file);
  if (dependencies.empty()) return std::nullopt;
  Names names;
  std::set<fs::path> folders{fs::current_path(), "/usr/local/include"};
  for (const auto& folder : command.include_folders) folders.insert(fs::absolute(folder));
  for (const auto& file : dependencies) {
    if (!add_names_asked_about(file, is_own(file), names)) return std::nullopt;
    add_parts(file, names);
    folders.insert(file.parent_path());
  }
  ReachableFiles files(names);
  for (const auto& folder : folders) {
    files.search(folder);
    // A name may start with "../".
    for (auto above = resolved(folder).parent_path(); is_own(above) && above != work_folder;
         above = above.parent_path())
      files.search(above);
  }
  if (files.has_precompiled_header) return std::nullopt;
  Strings lines(dependencies.begin(), dependencies.end());
  lines.insert(lines.end(), files.found.begin(), files.found.end());
  return sha256_hex(without_build_environment_names(join(lines, "\n")));
}

}  // namespace archgrid
