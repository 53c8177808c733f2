#include "cli/github/job.hpp"

#include <re2/re2.h>

#include "agent/inventory/host_environment.hpp"
#include "core/base/console.hpp"
#include "core/base/digest.hpp"
#include "core/base/json.hpp"
#include "core/base/url.hpp"

namespace archgrid {
namespace {

/// GitHub's tokens last five minutes.
class OidcToken {
 public:
  explicit OidcToken(const std::string& audience)
      : request_{.url = with_query(environment_value("ACTIONS_ID_TOKEN_REQUEST_URL"), {{"audience", audience}}),
                 .headers = {"Authorization: Bearer " + environment_value("ACTIONS_ID_TOKEN_REQUEST_TOKEN")},
                 .timeout = std::chrono::seconds(4)} {}  // a cancelled job has 7.5 s

  std::string operator()(const std::stop_token& stop) {
    const auto age = SteadyClock::now() - fetched_;
    if (!token_.empty() && age < std::chrono::minutes(2)) return token_;
    try {
      const auto answer = HttpClient().send(request_, stop);
      if (answer.status != 200) throw NetworkError(formatted("status {}", answer.status));
      token_ = required_field<std::string>(parse_json(answer.body), "value");
      fetched_ = SteadyClock::now();
    } catch (const NetworkError& error) {
      if (token_.empty() || age > std::chrono::minutes(4))
        throw NetworkError(formatted("GitHub gives no OIDC token: {}", error.what()));
    }
    return token_;
  }

 private:
  HttpRequest request_;
  std::string token_;
  SteadyClock::time_point fetched_;
};

std::string head_of_pull_request() {
  const auto file = environment_value("GITHUB_EVENT_PATH");
  return file.empty() ? "" : parse_json(read_file(file)).value("/pull_request/head/sha"_json_pointer, "");
}

void describe_own_commit(RunRequest& request) {
  static const RE2 merge_ref(R"(refs/pull/(\d{1,15})/merge)");
  auto& provenance = request.provenance;
  const auto ref = environment_value("GITHUB_REF");
  const auto event = environment_value("GITHUB_EVENT_NAME");
  if (is_dependabot_job(event, environment_value("GITHUB_ACTOR"), ref, environment_value("GITHUB_HEAD_REF")))
    provenance.trust = Trust::fork;
  request.github.is_routine = event == "schedule";
  if (provenance.ref.empty()) provenance.ref = ref;
  if (provenance.ref != ref) return;
  request.supersedes = event == "push" || event == "pull_request";
  if (std::int64_t number = 0; RE2::FullMatch(ref, merge_ref, &number)) {
    provenance.pull_request = number;
    if (provenance.base.empty()) provenance.base = environment_value("GITHUB_BASE_REF");
    request.github.head_commit = head_of_pull_request();
  }
}

}  // namespace

void use_job_identity(ServerAccess& server) {
  if (!is_in_github_actions() || !server.token.empty() || environment_value("ACTIONS_ID_TOKEN_REQUEST_URL").empty())
    return;
  server.current_token = [token = std::make_shared<OidcToken>(server.url)](const std::stop_token& stop) {
    return (*token)(stop);
  };
}

void describe_job(RunRequest& request) {
  if (!is_in_github_actions()) return;
  if (request.source.digest == environment_value("GITHUB_SHA")) describe_own_commit(request);
  request.github.workflow_run = parse_integer(environment_value("GITHUB_RUN_ID")).value_or(0);
  if (request.github.workflow_run == 0) return;
  request.request_id.clear();
  // GITHUB_ACTION tells a job's steps apart.
  request.request_id = sha256_hex(join({environment_value("GITHUB_RUN_ATTEMPT"), environment_value("GITHUB_JOB"),
                                        environment_value("GITHUB_ACTION"), encode(request)},
                                       "\n"));
}

}  // namespace archgrid
