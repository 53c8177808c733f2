#include "agent/inventory/host_environment.hpp"

#include <glob.h>
#include <sched.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include "core/base/format.hpp"
#include "core/base/strings.hpp"

namespace archgrid {

std::string environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::int64_t host_memory_bytes() { return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE); }

Paths path_folders() {
  Paths folders;
  for (const auto& folder : split(environment_value("PATH"), ":")) {
    if (folder.starts_with('/')) folders.emplace_back(folder);
  }
  return folders;
}

Paths paths_matching(const fs::path& folder, std::string_view pattern) {
  if (folder.empty()) return {};
  std::string escaped;
  for (const char character : folder.string()) {
    if (std::string_view("*?[\\{},").find(character) != std::string_view::npos) escaped += '\\';
    escaped += character;
  }
  glob_t matches{};
  glob((fs::path(escaped) / pattern).c_str(), GLOB_BRACE, nullptr, &matches);
  Paths paths(matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
  globfree(&matches);
  std::erase_if(paths, [](const fs::path& path) { return !is_present(path); });
  return paths;
}

Paths paths_named(const fs::path& folder, const std::string& pattern) {
  return is_present(folder / pattern) ? Paths{folder / pattern} : paths_matching(folder, pattern);
}

Paths files_matching(const fs::path& folder, const std::string& pattern) {
  auto files = paths_named(folder, pattern);
  std::erase_if(files, [](const fs::path& path) { return fs::is_directory(path); });
  return files;
}

fs::path resolved(const fs::path& path) {
  std::error_code error;
  auto real = fs::canonical(path, error);
  return error ? path : real;
}

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

std::string stamp_of(const fs::path& file) {
  struct stat status{};
  stat(file.c_str(), &status);
  return formatted("{}:{}:{}.{};", status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

}  // namespace archgrid
