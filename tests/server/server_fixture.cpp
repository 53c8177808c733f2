#include "tests/server/server_fixture.hpp"

#include "core/base/digest.hpp"
#include "core/base/json.hpp"
#include "core/base/log.hpp"
#include "server/store/database.hpp"
#include "server/store/tokens.hpp"

namespace archgrid::test {

namespace {

/// Shorter than the longest poll, so that a poll which nothing wakes fails its test.
constexpr std::chrono::seconds request_limit(25);

std::string accepted(const HttpResponse& response) {
  if (response.status >= 300) throw std::runtime_error(formatted("refused: {} {}", response.status, response.body));
  return response.body;
}

}  // namespace

Inventory inventory_with(std::vector<Card> cards) {
  return {
      .driver = DriverInfo{.version = cards.empty() ? "" : "580.65.06", .cards = std::move(cards)},
      .toolkits = {{.version = "13.0.88", .capabilities = {"sm_89", "sm_90", "sm_120"}, .libraries = math_libraries()}},
      .allowed_repositories = {"example.test/lab/*"},
      .allows_forks = true};
}

RunRequest request_for(const std::string& axes, const std::string& name) {
  return {.source = Source{SourceKind::commit, "https://example.test/lab/solver", std::string(40, 'a'), "archgrid.yml"},
          .matrix_text = formatted("name: {}\nmatrix: {}\nbuild: make\ntest: make check\n", name, axes),
          .provenance = Provenance{.ref = "refs/heads/main"}};
}

AttemptResult result_of(CellState state, const std::string& reason) { return {.outcome = Outcome{state, reason}}; }

AttemptResult test_result(CellState state, const Card& card) {
  return {.outcome = Outcome{.state = state,
                             .evidence = Evidence{.toolkit = "13.0.88", .driver = "580.65.06", .cards = {card}}},
          .tests = {{"Svd.Square", state == CellState::passed ? TestStatus::passed : TestStatus::failed}}};
}

std::string answer_of(const HttpResponse& response) {
  if (response.status < 400) return std::to_string(response.status);
  return formatted("{} {}", response.status, parse_json(response.body).at("error").get<std::string>());
}

ServerFixture::ServerFixture() {
  log_only_warnings();
  restart();
  admin_token = new_token(Role::admin);
}

void ServerFixture::restart() {
  server.reset();
  server = std::make_unique<Server>(settings);
}

std::string ServerFixture::new_token(Role role) const {
  auto secret = new_secret();
  Database(settings.data).write([&](Connection& connection) {
    insert_token(connection, {.role = role}, sha256_hex(secret));
  });
  return secret;
}

HttpResponse ServerFixture::get(const std::string& path) const {
  return HttpClient().send({.url = server->url() + path, .timeout = request_limit});
}

HttpResponse ServerFixture::post(const std::string& api_path, const std::string& body) const {
  return post_as(admin_token, api_path, body);
}

HttpResponse ServerFixture::post_as(const std::string& token, const std::string& api_path,
                                    const std::string& body) const {
  const auto headers = token.empty() ? Strings() : Strings{"Authorization: Bearer " + token};
  const Milliseconds time_for_body(body.size() / 100);  // as agents allow; the sanitizers need it
  return HttpClient().send(
      {"POST", server->url() + "/api/v1/" + api_path, headers, body, request_limit + time_for_body});
}

archgrid::Run ServerFixture::trigger(const RunRequest& request) const {
  return decode<archgrid::Run>(accepted(post("runs", encode(request))));
}

archgrid::Run ServerFixture::run(std::int64_t id) const {
  return decode<archgrid::Run>(accepted(get(formatted("/api/v1/runs/{}", id))));
}

Cell ServerFixture::cell(std::int64_t id) const {
  return decode<Cell>(accepted(get(formatted("/api/v1/cells/{}", id))));
}

std::vector<Attempt> ServerFixture::attempts(std::int64_t cell_id) const {
  return parse_json(accepted(get(formatted("/api/v1/cells/{}", cell_id)))).at("attempts");
}

std::vector<Host> ServerFixture::hosts() const { return parse_json(accepted(get("/api/v1/hosts"))).at("hosts"); }

Strings ServerFixture::grid(const std::string& query) const {
  const auto view = parse_json(accepted(get("/api/v1/projects/1/matrix" + query)));
  Strings states;
  for (const auto& entry : view.at("entries")) {
    auto& text = states.emplace_back(entry.at("cell").at("state").get<std::string>());
    if (!entry.at("newer").is_null()) text += ", then " + entry.at("newer").at("state").get<std::string>();
  }
  return states;
}

void ServerFixture::enrol(const std::string& host, const Inventory& inventory) const {
  accepted(post("hosts", encode(Registration{protocol_version, host, "agent of " + host, "1.0", inventory})));
}

std::optional<Assignment> ServerFixture::claim(const std::string& host, const std::string& claim_id,
                                               int wait_ms) const {
  const Claim message{protocol_version, host, "agent of " + host, claim_id.empty() ? random_hex(8) : claim_id};
  const auto body = accepted(post(formatted("claims?wait_ms={}", wait_ms), encode(message)));
  return body.empty() ? std::nullopt : std::optional(decode<Assignment>(body));
}

std::string ServerFixture::heartbeat(const std::string& lease, int wait_ms) const {
  return answer_of(post(formatted("leases/{}/heartbeat?wait_ms={}", lease, wait_ms)));
}

std::string ServerFixture::report(const std::string& lease, const AttemptResult& report) const {
  return answer_of(post(formatted("leases/{}/report", lease), encode(report)));
}

HttpResponse ServerFixture::send_log(const std::string& lease, std::int64_t offset, const std::string& bytes) const {
  return post(formatted("leases/{}/log?offset={}", lease, offset), bytes);
}

void ServerFixture::finish(const Assignment& assignment, CellState state) const {
  auto build = result_of(ran_tests(state) ? CellState::built : state);
  build.may_retry = false;
  accepted(post(formatted("leases/{}/report", build_lease(assignment)), encode(build)));
  if (!ran_tests(state)) return;
  const auto tests = test_result(state, gpu_of(assignment.job) == l4.capability ? l4 : h100);
  accepted(post(formatted("leases/{}/report", test_lease(assignment)), encode(tests)));
}

}  // namespace archgrid::test
