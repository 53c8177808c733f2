#include "agent/source/git_credentials.hpp"

#include <re2/re2.h>
#include <sstream>

#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "core/base/strings.hpp"

namespace archgrid {

std::map<std::string, GitLogin> load_git_credentials(const fs::path& file) {
  static const RE2 entry(R"((?i:https://)?([\w.-]+(?::\d+)?)/?\s+(?:([!-~]+)\s+)?([!-~]+))");
  static const RE2 comment(R"((^|\s)#.*)", RE2::Latin1);
  std::map<std::string, GitLogin> logins;
  std::istringstream lines(read_file(file, 1 << 20));
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    if (line.starts_with("\uFEFF")) line.erase(0, std::string_view("\uFEFF").size());
    RE2::Replace(&line, comment, "");
    if (trim(line).empty()) continue;
    std::string host;
    GitLogin login;
    if (!RE2::FullMatch(std::string(trim(line)), entry, &host, &login.user, &login.token))
      throw InputError(
          formatted("{}:{}: expected a host, such as github.com, and its token, in UTF-8", file.string(), number));
    if (login.user.empty()) login.user = "x-access-token";
    if (host.ends_with(":443")) host.resize(host.size() - 4);
    if (!logins.emplace(lowercase(host), login).second)
      throw InputError(formatted("{}:{}: an earlier line is for this host too", file.string(), number));
  }
  if (logins.empty()) throw InputError(file.string() + " holds no host and token");
  return logins;
}

}  // namespace archgrid
