#include "server/notices/troubles.hpp"

#include <re2/re2.h>
#include "core/base/format.hpp"
#include "server/notices/run_notices.hpp"
#include "server/store/notices.hpp"
#include "server/views/board.hpp"

namespace archgrid {
namespace {

NoticeSubject subject_of(const RepositoryRule& rule, const std::string& ref) {
  return {.repository = rule.repository, .matrix_path = rule.matrix_path, .ref = ref, .rule_key = rule.key()};
}

std::string matrix_trouble(const RepositoryRule& rule, const std::string& ref) {
  return formatted("matrix {} {}", rule.key(), ref);
}
std::string repository_trouble(const RepositoryRule& rule) { return "repository " + rule.key(); }

}  // namespace

void raise_trouble(Connection& connection, const std::string& key, Notice notice) {
  if (const auto earlier = find_trouble(connection, key)) {
    notice.id = earlier->id;
    rewrite_notice(connection, notice);
  } else {
    insert_notice(connection, notice, key);
  }
}

void end_trouble(Connection& connection, const std::string& key, const std::string& title, const std::string& body) {
  const auto trouble = find_trouble(connection, key);
  if (!trouble) return;
  close_trouble(connection, key);
  insert_notice(connection, {NoticeKind::recovered, trouble->subject, title, body, trouble->path});
}

void raise_bad_matrix(Connection& connection, const RepositoryRule& rule, const std::string& ref,
                      const std::string& commit, const std::string& problem) {
  // The server calls the file by the name of the request's field.
  static const RE2 field("^matrix_text:");
  auto reason = problem;
  if (RE2::Replace(&reason, field, ":")) reason.insert(0, rule.matrix_path);
  raise_trouble(connection, matrix_trouble(rule, ref),
                {NoticeKind::bad_matrix, subject_of(rule, ref),
                 formatted("{} of {} cannot run: {} is bad", short_ref(ref), rule.repository, rule.matrix_path),
                 formatted("{}\n\nCommit {:.12} has not been run, so the results are those of older code. Check the "
                           "file with 'archgrid plan'.",
                           reason, commit),
                 "/"});
}

void end_bad_matrix(Connection& connection, const RepositoryRule& rule, const std::string& ref,
                    const std::string& commit) {
  end_trouble(connection, matrix_trouble(rule, ref), formatted("{} of {} runs again", short_ref(ref), rule.repository),
              formatted("{} is valid in commit {:.12}.", rule.matrix_path, commit));
}

void forget_bad_matrix(Connection& connection, const RepositoryRule& rule, const std::string& ref) {
  close_trouble(connection, matrix_trouble(rule, ref));
}

void raise_unreadable_repository(Connection& connection, const RepositoryRule& rule, const std::string& problem) {
  raise_trouble(
      connection, repository_trouble(rule),
      {NoticeKind::not_started, subject_of(rule, ""), formatted("Runs of {} cannot start", rule.repository),
       formatted("{}\n\nThe server keeps trying. Until then, the results may be those of older code.", problem), "/"});
}

void end_unreadable_repository(Connection& connection, const RepositoryRule& rule) {
  end_trouble(connection, repository_trouble(rule), formatted("Runs of {} start again", rule.repository),
              "The server can read the repository again.");
}

void forget_troubles_of_removed_rules(Connection& connection, const ServerSettings& settings) {
  for (const auto& [key, notice] : open_troubles(connection)) {
    const auto& rule_key = notice.subject.rule_key;
    if (!rule_key.empty() && std::ranges::count(settings.github.rules, rule_key, &RepositoryRule::key) == 0)
      close_trouble(connection, key);
  }
}

}  // namespace archgrid
