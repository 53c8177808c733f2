#include "server/github/outbox.hpp"

#include "core/base/json.hpp"
#include "core/base/log.hpp"
#include "server/github/comment.hpp"
#include "server/github/github_api.hpp"
#include "server/store/github.hpp"
#include "server/store/projects.hpp"
#include "server/store/runs.hpp"

namespace archgrid {
namespace {

constexpr std::int64_t max_failures = 900;
constexpr long unprocessable = 422;

/// A part of a matrix must not pass for the whole, nor one file for another of the same name.
std::string context_of(Connection& connection, const Run& run) {
  auto parts = run.selection.only;
  if (!run.selection.arch.empty()) parts.push_back("native=" + run.selection.arch);
  if (!run.selection.subset.empty()) parts.push_back(run.selection.subset);
  std::ranges::sort(parts);
  if (projects_named(connection, run.project.repository, run.project.name).front().id != run.project.id)
    parts.insert(parts.begin(), run.project.matrix_path);
  return shortened(formatted("archgrid/{}{}", run.project.name, parts.empty() ? "" : " (" + join(parts, ", ") + ")"),
                   250);
}

/// A commit and its merges are different code. The newest pull request has the plain name, which rules require.
std::string context_to_send(Connection& connection, const GithubReport& report, const Run& run) {
  const auto number = run.provenance.pull_request;
  if (number == newest_pull_request(connection, report)) return report.context;
  return formatted("{} ({})", shortened(report.context, 220), number ? formatted("pull request {}", *number) : "push");
}

const char* state_of(std::optional<Verdict> verdict) {
  if (!verdict) return "pending";
  if (verdict == Verdict::failed) return "failure";
  return verdict == Verdict::incomplete ? "error" : "success";
}

/// GitHub takes 140 characters, and the last words matter most.
std::string description_of(const Run& run) {
  const auto tail =
      std::min({run.summary.rfind("; most tests"), run.summary.rfind("; nothing ran"), run.summary.size()});
  return shortened(run.summary.substr(0, tail), 135 - (run.summary.size() - tail)) + run.summary.substr(tail);
}

/// The request named the head, and a run may speak only for code that it tested.
bool has_tested_head(GithubApi& github, const Run& run, const std::string& head_commit) {
  if (head_commit == run.source.digest) return true;
  const auto parents = required_field<Json>(github.get("git/commits/" + run.source.digest), "parents");
  return parents.size() == 2 && parents[1].value("sha", "") == head_commit;
}

void send_report(Context& context, const GithubReport& report, const std::stop_token& stop) {
  auto& database = context.database;
  const auto run =
      database.read([&](Connection& connection) { return find_whole_run(connection, report.run_id).value(); });
  const auto stage = run.verdict ? name_of(*run.verdict) : "pending";
  GithubApi github(context, report.repository, stop);
  if (report.status_sent != stage) {
    if (report.status_sent.empty() && !has_tested_head(github, run, report.head_commit))
      throw GithubError(unprocessable, formatted("its commit is not a merge of {}", report.head_commit));
    if (!database.read([&](Connection& connection) { return is_overtaken(connection, report); })) {
      const auto name = database.read([&](Connection& connection) { return context_to_send(connection, report, run); });
      Json status{{"state", state_of(run.verdict)}, {"context", name}, {"description", description_of(run)}};
      if (const auto& url = context.settings.public_url; !url.empty())
        status["target_url"] = formatted("{}/runs/{}", url, run.id);
      github.write("POST", "statuses/" + report.head_commit, status);
    }
    database.write([&](Connection& connection) { note_status_sent(connection, run.id, stage); });
  }
  if (const auto number = run.provenance.pull_request) update_comment(context, github, report.repository, *number);
  database.write([&](Connection& connection) { note_all_sent(connection, run.id, stage); });
}

}  // namespace

void queue_report(const Context& context, Connection& connection, std::int64_t run_id, const std::string& head_commit) {
  const auto& github = context.settings.github;
  if (github.token_file.empty()) return;
  const auto run = find_run(connection, run_id).value();
  const auto& repository = run.project.repository;
  if (github.name_of_repository(repository).empty() ||
      std::ranges::count(github.rules, repository, &RepositoryRule::repository) == 0)
    return;
  insert_report(connection, {run_id, repository, head_commit.empty() ? run.source.digest : head_commit,
                             context_of(connection, run)});
}

void send_due_reports(Context& context, const std::stop_token& stop) {
  while (!stop.stop_requested() && !GithubApi::is_paused(context)) {
    const auto report = context.database.read(next_due_report);
    if (!report) return;
    try {
      send_report(context, *report, stop);
    } catch (const std::exception& error) {
      if (stop.stop_requested()) return;
      const auto* refusal = dynamic_cast<const GithubError*>(&error);
      const bool is_final =
          report->failures >= max_failures || (refusal != nullptr && refusal->status() == unprocessable);
      log_warning(formatted("cannot report run {}: {}{}", report->run_id, error.what(),
                            is_final ? "" : "; trying again later"));
      const auto delay_ms =
          std::min<std::int64_t>(std::int64_t{1000} << std::min<std::int64_t>(report->failures, 10), 300'000);
      context.database.write([&](Connection& connection) {
        is_final ? delete_report(connection, report->run_id)
                 : postpone_report(connection, report->run_id, unix_time_ms() + delay_ms);
      });
      if (!sleep_for(std::chrono::seconds(1), stop)) return;
    }
  }
}

}  // namespace archgrid
