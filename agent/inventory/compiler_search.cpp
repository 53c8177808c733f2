#include "agent/inventory/compiler_search.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "agent/inventory/host_tools.hpp"
#include "agent/inventory/toolkit_places.hpp"
#include "core/base/embedded.hpp"
#include "core/base/file_slice.hpp"
#include "core/binaries/elf_file.hpp"
#include "process/process.hpp"

namespace archgrid {
namespace {

/// GCC before Clang, and conda's last. It lists the folder once, as /usr/bin is large.
Paths compilers_in(const fs::path& folder) {
  static const RE2 name(R"((.*-conda-linux-gnu-)?(g|clang)\+\+(-\d.*)?)", RE2::Latin1);
  auto paths = paths_matching(folder, "*g++*");
  std::erase_if(paths, [](const fs::path& path) { return !RE2::FullMatch(path.filename().string(), name); });
  std::ranges::stable_sort(paths, {}, [](const fs::path& path) {
    const auto file = path.filename().string();
    return std::pair(file.find("-conda-") != std::string::npos, file.find("clang++") != std::string::npos);
  });
  return paths;
}

/// Not in conda environments that are off PATH: their compilers do not see the system's libraries.
Paths compilers_in_usual_places() {
  Paths found{find_program(host_compiler_program(), environment_value("PATH"))};
  const auto add = [&](const Paths& paths) { found.insert(found.end(), paths.begin(), paths.end()); };
  for (const auto& root : paths_matching(own_compilers_folder(), "*")) {
    if (!is_present(incomplete_marker(root)))
      add({own_compiler_in(root, CompilerFamily::gcc), own_compiler_in(root, CompilerFamily::clang)});
  }
  for (const auto& folder : path_folders()) add(compilers_in(folder));
  for (const auto& folder : paths_matching("/", "{opt/rh/*/root/usr,usr/lib/llvm-*}/bin")) add(compilers_in(folder));
  return found;
}

}  // namespace

std::vector<Compiler> CompilerFinder::find() {
  std::vector<Compiler> compilers;
  std::set<fs::path> seen;
  for (const auto& path : compilers_in_usual_places()) {
    const auto file = resolved(path);
    if (!is_present(path) || file.filename() == "ccache" || !seen.insert(file).second) continue;
    const auto [entry, is_new] = remembered_.try_emplace(path.string() + stamp_of(path));
    auto& compiler = entry->second;
    if (is_new) {
      const auto answers = read_compiler_probe(capture_process({.argv = compiler_probe({path})}).output);
      if (!answers.empty()) compiler = answers.front();
    }
    if (compiler && compiler->family != CompilerFamily::other) compilers.push_back(*compiler);
  }
  return compilers;
}

std::optional<Compiler> CompilerFinder::recall(const fs::path& path) const {
  const auto entry = remembered_.find(path.string() + stamp_of(path));
  if (entry == remembered_.end() || resolved(path).filename().string().find("g++") == std::string::npos)
    return std::nullopt;
  return is_elf(FileSlice::whole(path).read(0, 16)) ? entry->second : std::nullopt;
}

Strings compiler_probe(const Strings& programs) {
  Strings argv{"bash", "-c", std::string(embedded_files().at("agent/inventory/data/compilers.bash")), "probe"};
  argv.insert(argv.end(), programs.begin(), programs.end());
  return argv;
}

std::vector<Compiler> read_compiler_probe(const std::string& output) {
  // A wrapper may print lines of its own.
  static const RE2 answer(R"(compiler (gcc|clang|other) ([\d.]{0,20}) (.{1,1000}))", RE2::Latin1);
  std::vector<Compiler> compilers;
  for (const auto& line : split(output, "\n")) {
    std::string family;
    Compiler compiler;
    if (!RE2::FullMatch(line, answer, &family, &compiler.version, &compiler.path)) continue;
    compiler.family = from_name<CompilerFamily>(family);
    compilers.push_back(std::move(compiler));
  }
  return compilers;
}

fs::path own_compilers_folder() { return fs::absolute(user_data_folder() / "compilers"); }

fs::path own_compiler_in(const fs::path& root, CompilerFamily family) {
  return root / "host-bin" / (family == CompilerFamily::clang ? "clang++" : "g++");
}

Paths files_of(const Compiler& compiler) {
  const auto prefix = resolved(compiler.path).parent_path().parent_path();
  auto files = paths_matching(prefix, "{bin,include,lib,lib64,libexec,*-linux-gnu}");
  files.insert(files.end(), {compiler.path, compiler.c_path()});
  return files;
}

}  // namespace archgrid
