#include "server/github/outbox.hpp"

#include "core/base/json.hpp"
#include "core/base/log.hpp"
#include "core/verdict/verdict.hpp"
#include "server/base/retry_pause.hpp"
#include "server/github/comment.hpp"
#include "server/store/commit_statuses.hpp"
#include "server/store/runs.hpp"

namespace archgrid {
namespace {

constexpr std::int64_t max_failures = 900;
constexpr long unprocessable = 422;

/// A commit and its merges are different code. The newest pull request has the plain name, which rules require.
std::string context_to_send(Connection& connection, const CommitStatus& status, const Run& run) {
  const auto number = run.provenance.pull_request;
  if (number == newest_pull_request(connection, status)) return status.context;
  return formatted("{} ({})", shortened(status.context, 220), number ? formatted("pull request {}", *number) : "push");
}

const char* state_of(std::optional<Verdict> verdict) {
  if (!verdict) return "pending";
  if (verdict == Verdict::failed) return "failure";
  return verdict == Verdict::incomplete ? "error" : "success";
}

/// GitHub takes 140 characters, and the last words matter most.
std::string description_of(const Run& run) {
  const auto summary = summarise_cells(run.cells);
  return shortened(summary.counts, 135 - summary.caveats.size()) + summary.caveats;
}

/// The request named the head, and a run may speak only for code that it tested.
bool has_tested_head(GithubApi& github, const Run& run, const std::string& head_commit) {
  if (head_commit == run.source.digest) return true;
  const auto parents = required_field<Json>(github.get("git/commits/" + run.source.digest), "parents");
  return parents.size() == 2 && parents[1].value("sha", "") == head_commit;
}

/// GitHub takes 1,000 statuses of one name for a commit, which a schedule soon reaches on an idle branch.
bool is_old_news(Connection& connection, const CommitStatus& status, const std::string& stage) {
  if (!status.is_routine || !status.status_sent.empty()) return false;
  const auto shown = status_shown_before(connection, status);
  return !shown.empty() && shown != "pending" && (stage == "pending" || stage == shown);
}

void send_commit_status(const GithubLink& link, const CommitStatus& status, const std::stop_token& stop) {
  auto& database = link.database;
  const auto run =
      database.read([&](Connection& connection) { return find_whole_run(connection, status.run_id).value(); });
  const auto stage = run.verdict ? name_of(*run.verdict) : "pending";
  GithubApi github(link, status.repository, stop);
  if (status.status_sent != stage) {
    if (status.status_sent.empty() && !has_tested_head(github, run, status.head_commit))
      throw GithubError(unprocessable, formatted("its commit is not a merge of {}", status.head_commit));
    const bool is_needless = database.read([&](Connection& connection) {
      return is_overtaken(connection, status) || is_old_news(connection, status, stage);
    });
    if (!is_needless) {
      const auto name = database.read([&](Connection& connection) { return context_to_send(connection, status, run); });
      Json body{{"state", state_of(run.verdict)}, {"context", name}, {"description", description_of(run)}};
      if (const auto& url = link.settings.public_url; !url.empty())
        body["target_url"] = formatted("{}/runs/{}", url, run.id);
      github.write("POST", "statuses/" + status.head_commit, body);
      database.write([&](Connection& connection) { note_status_sent(connection, status, stage); });
    }
  }
  if (const auto number = run.provenance.pull_request) update_comment(link, github, status.repository, *number);
  database.write([&](Connection& connection) { note_all_sent(connection, status, stage); });
}

}  // namespace

void send_due_statuses(const GithubLink& link, const std::stop_token& stop) {
  while (!stop.stop_requested() && !GithubApi::is_paused(link)) {
    const auto status = link.database.read(next_due_commit_status);
    if (!status) return;
    try {
      send_commit_status(link, *status, stop);
    } catch (const std::exception& error) {
      if (stop.stop_requested()) return;
      const auto* refusal = dynamic_cast<const GithubError*>(&error);
      const bool is_final =
          status->failures >= max_failures || (refusal != nullptr && refusal->status() == unprocessable);
      log_warning(formatted("cannot report run {}: {}{}", status->run_id, error.what(),
                            is_final ? "" : "; trying again later"));
      const auto delay_ms = retry_pause(status->failures).count();
      link.database.write([&](Connection& connection) {
        is_final ? delete_commit_status(connection, status->run_id)
                 : postpone_commit_status(connection, status->run_id, unix_time_ms() + delay_ms);
      });
      if (!sleep_for(std::chrono::seconds(1), stop)) return;
    }
  }
}

}  // namespace archgrid
