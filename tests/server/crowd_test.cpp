#include <future>
#include <list>
#include <semaphore>
#include <span>

#include "core/base/format.hpp"
#include "server/routes/view_cache.hpp"
#include "server/transport/transport.hpp"
#include "tests/server/server_fixture.hpp"

namespace archgrid::test {
namespace {

/// A view whose rendering ends only when the test lets it. It shows its number, and what it was told of its caller.
struct GatedView {
  std::atomic<int> renderings = 0;
  std::counting_semaphore<> gate{0};
};

GatedView* gated_view = nullptr;

Response render_gated_view(Context& /*context*/, const Request& request) {
  const int number = ++gated_view->renderings;
  gated_view->gate.acquire();
  const auto token = request.caller.token.value_or(Token());
  return {200, "text/plain",
          formatted("{}{}{}{}{}", number, request.token, request.session, request.header("cookie"), token.name)};
}

/// The parts of a server without its chores, on a folder with one cell at work and another queued.
class CrowdTest : public ServerFixture {
 protected:
  CrowdTest() {
    gated_view = &view;
    enrol("box");
    trigger(request_for("{arch: [sm_90], n: [a, b]}"));
    lease = build_lease(claim("box").value());
    server.reset();
    settings.max_connections = 64;
    context.emplace(settings);
    views.emplace(*context);
    transport.emplace(*context, *views);
  }

  void TearDown() override { view.gate.release(1000); }

  std::future<std::string> ask(const Request& request = {.path = "/gated"}) {
    static const Route route{"GET", "/gated", Access::anyone, Exposes::no_project, render_gated_view, Reuse::by_server};
    const auto promise = std::make_shared<std::promise<std::string>>();
    views->answer(route, request, [promise](const Response& response) { promise->set_value(*response.shared_body); });
    return promise->get_future();
  }

  bool has_started(int count) const {
    return eventually([&] { return view.renderings == count; });
  }

  HttpRequest request_of(const std::string& method, const std::string& path, const std::string& body = "") const {
    return {method, transport->url() + path, Strings{"Authorization: Bearer " + admin_token}, body};
  }

  std::future<long> start(const HttpRequest& request) const {
    return std::async(std::launch::async, [request] { return HttpClient().send(request).status; });
  }

  HttpRequest claim_request(const std::string& id) const {
    return request_of("POST", "/api/v1/claims", encode(Claim{protocol_version, "box", "agent of box", id}));
  }

  void expect_heartbeats_to_be_answered() const {
    EXPECT_EQ(start(request_of("POST", formatted("/api/v1/leases/{}/heartbeat", lease))).get(), 204);
    EXPECT_EQ(start(request_of("GET", "/healthz")).get(), 200);
  }

  GatedView view;
  std::string lease;
  std::optional<Context> context;
  std::optional<ViewCache> views;
  std::optional<Transport> transport;
};

TEST_F(CrowdTest, ACrowdSharesOneRenderingAndALaterChangeGetsAnother) {
  std::vector<std::future<std::string>> crowd;
  crowd.push_back(ask());
  ASSERT_TRUE(has_started(1));
  while (crowd.size() < 50) crowd.push_back(ask());
  ASSERT_EQ(start(claim_request("a change")).get(), 200);
  auto latecomer = ask();
  view.gate.release(1000);

  // The period of the pages' ages may end meanwhile, which costs one more rendering.
  EXPECT_EQ(crowd.front().get(), "1");
  for (auto& viewer : std::span(crowd).subspan(1)) EXPECT_LE(viewer.get(), "2");
  EXPECT_EQ(latecomer.get(), "2");
  for (int again = 0; again < 50; ++again) ask().get();
  EXPECT_LE(view.renderings, 3);
}

TEST_F(CrowdTest, AHandlerIsNotToldWhoAsks) {
  view.gate.release(1000);
  Request request{.path = "/gated", .token = "secret", .session = "session"};
  request.headers["cookie"] = "cookie";
  request.caller.token = Token{.id = 7, .name = "alice"};
  EXPECT_EQ(ask(request).get(), "1");
}

TEST_F(CrowdTest, AgentsAndTriggersAreAnsweredWhileEveryPageWaits) {
  for (int thread = 0; thread < ViewCache::thread_count; ++thread) ask({.path = formatted("/gated/{}", thread)});
  ASSERT_TRUE(has_started(ViewCache::thread_count));
  std::list<std::future<long>> pages;
  while (pages.size() < 30) pages.push_back(start(request_of("GET", formatted("/runs/1?n={}", pages.size()))));
  EXPECT_TRUE(eventually([&] { return context->open_connections == 30; }));

  expect_heartbeats_to_be_answered();
  EXPECT_EQ(start(claim_request("next")).get(), 200);
  EXPECT_EQ(start(request_of("POST", "/api/v1/runs", encode(request_for()))).get(), 201);
  EXPECT_EQ(pages.front().wait_for(Milliseconds(0)), std::future_status::timeout);
  view.gate.release(1000);
  for (auto& page : pages) EXPECT_EQ(page.get(), 200);
}

TEST_F(CrowdTest, HeartbeatsAndPagesAreAnsweredWhileEveryWriteWaits) {
  const auto long_write = std::async(std::launch::async, [&] {
    context->database.write([&](Connection& /*connection*/) { render_gated_view(*context, {}); });
  });
  EXPECT_TRUE(has_started(1));
  std::list<std::future<long>> writes;
  while (writes.size() < 30) {
    writes.push_back(start(claim_request(formatted("claim {}", writes.size()))));
    writes.push_back(start(request_of("POST", "/api/v1/runs", encode(request_for()))));
  }
  EXPECT_TRUE(eventually([&] { return context->open_connections == 30; }));

  expect_heartbeats_to_be_answered();
  EXPECT_EQ(start(request_of("GET", "/runs/1")).get(), 200);
  view.gate.release();
  long_write.wait();
  for (auto& write : writes) EXPECT_LT(write.get(), 300);
}

TEST_F(CrowdTest, ViewersLeaveAQuarterOfTheConnectionsToAgents) {
  std::list<HttpClient> browsers(48);
  for (auto& browser : browsers) ASSERT_EQ(browser.send(request_of("GET", "/runs/1")).status, 200);
  EXPECT_THAT(answer_of(HttpClient().send(request_of("GET", "/runs/1"))), HasSubstr("503 the server has too many"));
  EXPECT_EQ(browsers.front().send(request_of("GET", "/runs/1")).status, 200);
  expect_heartbeats_to_be_answered();
  browsers.pop_back();
  EXPECT_TRUE(eventually([&] { return start(request_of("GET", "/runs/1")).get() == 200; }));
}

}  // namespace
}  // namespace archgrid::test
