#include "agent/source/commit_listing.hpp"

#include <re2/re2.h>
#include "core/base/format.hpp"
#include "core/base/log.hpp"

namespace archgrid {
namespace {

std::vector<Commit> read_log(const fs::path& mirror, const CommitQuery& query) {
  Strings arguments{"rev-list",
                    "--ignore-missing",
                    "--topo-order",
                    "--reverse",
                    "--encoding=UTF-8",
                    formatted("--max-count={}", query.limit),
                    "--format=%P%x00%an%x00%s",
                    query.tip};
  for (const auto& known : query.known) {
    if (is_commit_id(known)) arguments.push_back("^" + known);
  }
  arguments.emplace_back("--");
  static const RE2 entry(R"(commit (\w+)\n([\w ]*)\x00([^\x00\n]*)\x00([^\n]*)\n)", RE2::Latin1);
  const auto log = run_git(git_command(mirror, arguments));
  re2::StringPiece rest(log);
  std::vector<Commit> commits;
  Commit commit;
  for (std::string parents; RE2::Consume(&rest, entry, &commit.id, &parents, &commit.author, &commit.subject);) {
    commits.push_back({commit.id, split(parents, " "), shortened(commit.subject, max_commit_text_bytes),
                       shortened(commit.author, max_commit_text_bytes)});
  }
  if (!rest.empty()) throw std::runtime_error("git has listed one in an unknown form");
  return commits;
}

}  // namespace

std::optional<std::vector<Commit>> list_commits(const Mirror& mirror, const Assignment& assignment) {
  const auto& query = assignment.commit_query;
  if (!query || !is_commit_id(query->tip)) return std::nullopt;
  try {
    if (query->tip != assignment.source.digest) {
      auto of_tip = assignment;
      of_tip.source.digest = query->tip;
      mirror.fill_for(of_tip);
    }
    return read_log(mirror.path(), *query);
  } catch (const std::runtime_error& error) {
    log_warning(formatted("cannot list the commits: {}", error.what()));
    return std::nullopt;
  }
}

}  // namespace archgrid
