#include "core/display/source_links.hpp"

#include <re2/re2.h>

#include <array>

#include "core/base/files.hpp"
#include "core/base/format.hpp"
#include "core/base/url.hpp"
#include "core/diagnosis/source_place.hpp"

namespace archgrid {

namespace {

/// How a forge's addresses go on after the repository's.
struct ForgePaths {
  const char* commit = "commit";
  const char* file = "blob";
  const char* line = "L";
};

ForgePaths paths_on(const std::string& site) {
  static const RE2 gitlab(R"(^https://[^/]*gitlab)");
  if (RE2::PartialMatch(site, gitlab)) return {"-/commit", "-/blob"};
  if (site.starts_with("https://codeberg.org/")) return {"commit", "src/commit"};
  if (site.starts_with("https://bitbucket.org/")) return {"commits", "src", "lines-"};
  return {};
}

/// Empty if there is none.
std::string site_of(const Source& source) {
  static const RE2 port(R"(^([^/]*):\d+)");
  if (source.kind != SourceKind::commit || source.repository.starts_with("file:")) return {};
  auto name = normalise_repository(source.repository);
  if (!lowercase(source.repository).starts_with("https:")) RE2::Replace(&name, port, R"(\1)");  // that of ssh
  return "https://" + name;
}

std::string line_url(const Source& source, const fs::path& file, const std::string& line) {
  static const RE2 not_committed(R"((?i)(^|/)(\.\.|[_.]?build[^/]*|cmake-build[^/]*|_deps|CMakeFiles|\.?venv)/)");
  const auto site = site_of(source);
  if (site.empty() || RE2::PartialMatch(file.string(), not_committed)) return {};
  const auto paths = paths_on(site);
  auto url = formatted("{}/{}/{}", site, paths.file, source.digest);
  for (const auto& name : file) url += "/" + percent_encode(name.string());
  return formatted("{}#{}{}", url, paths.line, line);
}

/// It starts after a space, a quote or the like, and so keeps the "-I" of a flag.
std::string source_root_pattern() { return formatted(R"((?:/[^\s/'"`:;,=()<>]+)*/{}/source/)", work_folder_pattern); }

}  // namespace

std::string commit_url(const Source& source) {
  const auto site = site_of(source);
  return site.empty() ? "" : formatted("{}/{}/{}", site, paths_on(site).commit, source.digest);
}

std::string from_source_root(std::string text) {
  static const RE2 root(source_root_pattern());
  RE2::GlobalReplace(&text, root, "");
  return text;
}

std::vector<TextPiece> with_source_links(const std::string& text, const Source& source) {
  // As GCC, nvcc and Python write a place.
  static const RE2 place(source_root_pattern() + R"re(([^\s'"`:;,()<>]+)(:(\d+)|\((\d+)\)|", line (\d+)))re");
  std::vector<TextPiece> pieces;
  std::array<re2::StringPiece, 6> groups;
  std::size_t done = 0;
  while (place.Match(text, done, text.size(), RE2::UNANCHORED, groups.data(), groups.size())) {
    const std::size_t start = groups[0].data() - text.data();
    const auto file = fs::path(std::string(groups[1])).lexically_normal();
    const auto line = std::string(groups[3]) + std::string(groups[4]) + std::string(groups[5]);
    pieces.push_back({from_source_root(text.substr(done, start - done)), ""});
    pieces.push_back({file.string() + std::string(groups[2]), line_url(source, file, line)});
    done = start + groups[0].size();
  }
  pieces.push_back({from_source_root(text.substr(done)), ""});
  return pieces;
}

}  // namespace archgrid
