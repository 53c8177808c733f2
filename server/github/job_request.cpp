#include "server/github/job_request.hpp"

#include <re2/re2.h>

#include "core/base/errors.hpp"
#include "core/base/json.hpp"
#include "core/base/url.hpp"
#include "server/base/refusal.hpp"
#include "server/github/remote.hpp"

namespace archgrid {
namespace {

/// For these, the job's commit is the one that the repository's own people put there.
bool is_about_own_commit(const std::string& event) {
  return contains(Strings{"push", "pull_request", "schedule", "workflow_dispatch", "repository_dispatch", "merge_group",
                          "release", "create"},
                  event);
}

/// A project keeps its results under the address in --repositories, which GitHub redirects.
void follow_rename(const GithubSettings& github, const JobClaims& job, Source& source) {
  if (source.repository.empty() || source.repository.starts_with(builtin_prefix)) return;
  const auto named = normalise_repository(source.repository);
  if (named != job.repository && lowercase(github.name_of_repository(named)) == lowercase(job.present_name) &&
      !job.present_name.empty())
    source.repository = job.rule_url;
}

void apply_claims(const JobClaims& job, RunRequest& request) {
  static const RE2 merge_ref(R"(refs/pull/(\d{1,15})/merge)");
  request.github.workflow_run = job.run_id;
  request.github.approver.clear();
  auto& provenance = request.provenance;
  const bool is_dependabot = is_dependabot_job(job.event_name, job.actor, job.ref, job.head_ref);
  if (!is_about_own_commit(job.event_name) || (provenance.trust != Trust::trusted && !is_dependabot)) {
    if (job.actor.empty() || !provenance.pull_request)
      throw Refusal(403, formatted("a job for '{}' can only approve a commit of a pull request", job.event_name));
    provenance = {.pull_request = provenance.pull_request, .trust = Trust::fork};
    request.github.approver = job.actor;
    return;
  }
  if (!request.source.repository.empty() && request.source.digest != job.sha)
    throw Refusal(403,
                  formatted("this job is for commit {}, and cannot run another; check out the job's own", job.sha));
  provenance = {.ref = job.ref, .base = job.base_ref, .trust = is_dependabot ? Trust::fork : Trust::trusted};
  request.github.is_routine = job.event_name == "schedule";
  if (std::int64_t number = 0; RE2::FullMatch(job.ref, merge_ref, &number)) provenance.pull_request = number;
  if (!provenance.pull_request) request.github.head_commit.clear();
}

void check_approval(const GithubLink& link, const std::string& repository, RunRequest& request) {
  static const RE2 login(R"([\w-]{1,100}(\[bot\])?)");
  const auto& approver = request.github.approver;
  const auto number = request.provenance.pull_request;
  if (!number || !RE2::FullMatch(approver, login))
    throw InputError("github.approver: expected a login, and a pull request");
  if (link.settings.github.token_file.empty() || link.settings.github.name_of_repository(repository).empty())
    throw Refusal(403, "the server needs --github-token-file to check an approval");
  try {
    GithubApi github(link, repository);
    const auto permission =
        github.get(formatted("collaborators/{}/permission", percent_encode(approver))).value("permission", "");
    if (permission != "admin" && permission != "write")
      throw Refusal(403, formatted("{} has no write access to {}, and cannot approve a fork", approver, repository));
    const auto pull_request = github.get(formatted("pulls/{}", *number));
    if (pull_request.at("head").value("sha", "") != request.source.digest)
      throw Refusal(409, formatted("commit {:.12} is not the head of pull request {}; a new push needs a new approval",
                                   request.source.digest, *number));
    request.provenance = {formatted("refs/pull/{}/head", *number), pull_request.at("base").value("ref", ""), number,
                          false, Trust::fork};
    request.github.head_commit.clear();
  } catch (const GithubError& error) {
    const bool may_pass = error.status() == 0 || error.status() == 429 || error.status() >= 500;
    throw Refusal(may_pass ? 503 : 403, formatted("cannot check the approval: {}", error.what()));
  }
}

}  // namespace

void vet_run_request(const GithubLink& link, const Caller& caller, RunRequest& request) {
  if (caller.job) {
    follow_rename(link.settings.github, *caller.job, request.source);
    apply_claims(*caller.job, request);
  }
  const auto& source = request.source;
  if (!request.github.head_commit.empty() && !is_commit_id(request.github.head_commit))
    throw InputError("github.head_commit: expected a full commit id");
  if (request.github.approver.empty() && (!request.matrix_text.empty() || source.repository.empty())) return;

  const auto repository = normalise_repository(source.repository);
  caller.require_scope(repository);
  if (!is_commit_id(source.digest)) throw InputError("source.digest: expected a full commit id");
  const auto& github = link.settings.github;
  const auto rule = std::ranges::find(github.rules, repository, &RepositoryRule::repository);
  if (rule == github.rules.end())
    throw InputError(formatted(
        "{} is not in the server's --repositories, so it takes no approval, and matrix_text is needed", repository));
  if (!request.github.approver.empty()) check_approval(link, repository, request);
  if (request.matrix_text.empty())
    request.matrix_text = fetch_matrix_text(github, *rule, source.digest, source.matrix_path);
}

}  // namespace archgrid
