#include "core/model/source.hpp"

#include <re2/re2.h>

#include "core/base/json.hpp"

namespace archgrid {

ARCHGRID_JSON(Source, kind, repository, digest, matrix_path)

namespace {

[[noreturn]] void refuse(std::string_view url, std::string_view reason) {
  throw InputError(formatted("repository '{}': {}", shortened(url, 200), reason));
}

std::string normalise_path(std::string_view url, const std::string& path) {
  auto segments = split(path, "/");
  const auto decoded_hint = lowercase(path);
  if (contains(segments, "..") || contains(segments, ".") || decoded_hint.find("%2e") != std::string::npos ||
      decoded_hint.find("%2f") != std::string::npos) {
    refuse(url, "the path may not hold '.', '..' or their escapes");
  }
  if (!segments.empty() && segments.back() == ".git") segments.pop_back();
  if (segments.empty()) refuse(url, "it has no path");
  auto normal = join(segments, "/");
  if (normal.ends_with(".git")) normal.resize(normal.size() - 4);
  return normal;
}

std::pair<std::string, std::string> host_and_path(const std::string& name) {
  const auto slash = std::min(name.find('/'), name.size());
  return {name.substr(0, slash), name.substr(slash)};
}

}  // namespace

std::string normalise_repository(std::string_view url) {
  static const RE2 file_url(R"(file://(/[^[:cntrl:]]*))");
  static const RE2 network_url(R"((?i:https|ssh)://(?:\w[\w.-]*@)?([\w*][\w.*-]*)(?::(\d+))?/([^\s[:cntrl:]?#\\@]*))");
  static const RE2 scp_address(R"(\w[\w.-]*@([\w*][\w.*-]*):([^\s[:cntrl:]?#\\@:-][^\s[:cntrl:]?#\\@]*))");
  static const RE2 with_password(R"(^[\w+.-]+://[^/]*:.*@)");
  const re2::StringPiece text(url.data(), url.size());
  std::string host;
  std::string port;
  std::string path;
  if (RE2::FullMatch(text, file_url, &path)) return "file:///" + normalise_path(url, path);
  if (RE2::PartialMatch(text, with_password)) throw InputError("a repository's URL may not hold a password");
  if (!RE2::FullMatch(text, network_url, &host, &port, &path) && !RE2::FullMatch(text, scp_address, &host, &path)) {
    refuse(url, "expected an https://, ssh://, user@host:path or file:/// address");
  }
  host = lowercase(host);
  if (!port.empty() && port != "443" && port != "22") host += ":" + port;
  return host + "/" + normalise_path(url, host == "github.com" ? lowercase(path) : path);
}

std::string file_url_of(std::string absolute_path) {
  static const RE2 percent("%");
  RE2::GlobalReplace(&absolute_path, percent, "%25");  // git takes any other character as it is
  return "file://" + absolute_path;
}

std::string normalise_repository_pattern(std::string_view pattern) {
  const std::string text(pattern);
  if (text == "*") return "*";
  if (text == "file://*") return "file:///*";
  if (text.starts_with('/')) return normalise_repository(file_url_of(text));
  const bool is_url = text.find("://") != std::string::npos || text.find('@') != std::string::npos;
  if (!is_url && text.find('/') == std::string::npos) refuse(text, "expected a pattern like 'github.com/my-lab/*'");
  return normalise_repository(is_url ? text : "https://" + text);
}

bool is_repository_allowed(std::string_view url, const Strings& normalised_patterns) {
  return is_in_scope(normalise_repository(url), normalised_patterns) && !normalised_patterns.empty();
}

std::string normalise_scope_entry(std::string_view entry) {
  return entry.starts_with(builtin_prefix) ? std::string(entry) : normalise_repository_pattern(entry);
}

bool is_in_scope(const std::string& repository, const Strings& scope) {
  const auto name = host_and_path(repository);
  return scope.empty() || std::ranges::any_of(scope, [&](const std::string& pattern) {
           if (pattern == "*") return true;
           const auto [host, path] = host_and_path(pattern);
           if (name.first == "file:" && host != "file:") return false;  // "any host" does not open this host's folders
           return matches_glob(host, name.first) && matches_glob(path, name.second);
         });
}

std::string project_repository(const Source& source) {
  return source.kind == SourceKind::bundled ? source.repository : normalise_repository(source.repository);
}

bool is_dependabot_branch(const std::string& ref_or_name) {
  return matches_glob(dependabot_branches, ref_or_name) ||
         matches_glob(std::string("refs/heads/") + dependabot_branches, ref_or_name);
}

bool is_dependabot_job(const std::string& event, const std::string& actor, const std::string& ref,
                       const std::string& head_ref) {
  const bool is_own_doing = actor == "dependabot[bot]" && contains(Strings{"push", "pull_request", "create"}, event);
  return is_own_doing || is_dependabot_branch(ref) || (event == "pull_request" && is_dependabot_branch(head_ref));
}

bool is_commit_id(std::string_view text) {
  return (text.size() == 40 || text.size() == 64) && text.find_first_not_of("0123456789abcdef") == std::string::npos;
}

}  // namespace archgrid
