#include "core/base/digest.hpp"
#include "core/base/format.hpp"
#include "server/store/database.hpp"
#include "server/store/notices.hpp"
#include "server/store/projects.hpp"
#include "server/store/tokens.hpp"
#include "tests/server/server_fixture.hpp"

namespace archgrid::test {
namespace {

class ReusedViewTest : public ServerFixture {
 protected:
  ReusedViewTest() { enrol("box"); }

  HttpResponse get_with(const std::string& header, const std::string& path) const {
    return HttpClient().send({.url = server->url() + path, .headers = Strings{header}});
  }

  HttpResponse get_as(const std::string& token, const std::string& path) const {
    return get_with("Authorization: Bearer " + token, path);
  }

  /// As a command does that has the data folder.
  void write_from_elsewhere(const std::function<void(Connection&)>& change) const {
    Database(settings.data).write(std::cref(change));
  }

  std::int64_t add_token(const Token& token, const std::string& secret) const {
    return Database(settings.data).write([&](Connection& connection) {
      return insert_token(connection, token, sha256_hex(secret)).id;
    });
  }

  /// Each must be what a rendering at an address that nobody has asked for gives. Ages may move on in between.
  void expect_fresh_after(const std::string& step) const {
    for (const std::string path : {"/",
                                   "/projects/1",
                                   "/projects/1/runs",
                                   "/projects/1/tests",
                                   "/projects/1/badge.svg",
                                   "/projects/1/feed.atom",
                                   "/runs/1",
                                   "/runs/1/tests",
                                   "/runs/1/results.csv",
                                   "/cells/1",
                                   "/cells/1/history",
                                   "/attempts/1",
                                   "/hosts",
                                   "/api/v1/projects",
                                   "/api/v1/projects/1/matrix",
                                   "/api/v1/runs",
                                   "/api/v1/runs/1",
                                   "/api/v1/runs/1/changes",
                                   "/api/v1/cells/1",
                                   "/api/v1/cells/1/tests",
                                   "/api/v1/attempts/1/log",
                                   "/api/v1/hosts",
                                   "/api/v1/fleet",
                                   "/api/v1/troubles"}) {
      const auto rendered = [&] { return get_as(admin_token, path + "?unused=" + random_hex(8)); };
      const auto before = rendered();
      const auto reused = get_as(admin_token, path);
      if (reused.status != 200 && reused.status == before.status) continue;
      if (reused.body != before.body) {
        EXPECT_EQ(reused.body, rendered().body) << path << " after " << step;
      }
    }
  }
};

TEST_F(ReusedViewTest, NoViewOutlastsAChange) {
  trigger();
  expect_fresh_after("a trigger");
  const auto assignment = claim("box").value();
  expect_fresh_after("a claim");
  send_log(build_lease(assignment), 0, "compiling\n");
  expect_fresh_after("a line of the log");
  post(formatted("leases/{}/heartbeat", build_lease(assignment)), R"({"waiting": "pulling an image"})");
  expect_fresh_after("a word of what it waits for");
  finish(assignment, CellState::failed);
  expect_fresh_after("a failure");
  trigger();
  finish(claim("box").value(), CellState::passed);
  expect_fresh_after("another run");
  post("projects/1/privacy", R"({"is_private": true})");
  expect_fresh_after("a change of privacy");
  post("retirements", R"({"name": "box"})");
  expect_fresh_after("a retirement");
}

TEST_F(ReusedViewTest, NorAChangeThatAnotherProcessMakes) {
  trigger();
  Notice trouble{.kind = NoticeKind::not_started, .title = "The repository is gone"};
  trouble.subject.project_id = 1;
  const auto expect_trouble = [&](bool is_shown) {
    for (const auto* path : {"/projects/1", "/", "/api/v1/troubles"})
      EXPECT_EQ(get(path).body.find(trouble.title) != std::string::npos, is_shown) << path;
  };
  expect_trouble(false);
  write_from_elsewhere([&](Connection& connection) { insert_notice(connection, trouble, "key"); });
  expect_trouble(true);
  write_from_elsewhere([&](Connection& connection) { close_trouble(connection, "key"); });
  expect_trouble(false);
}

TEST_F(ReusedViewTest, NorAHostsReturnWhichIsNoWrite) {
  settings.lease = std::chrono::seconds(1);
  restart();
  ASSERT_TRUE(eventually([&] { return !hosts().at(0).online; }));
  EXPECT_TRUE(eventually([&] { return !claim("box") && hosts().at(0).online; }));
}

TEST_F(ReusedViewTest, AClientThatHasAPageIsToldSoUntilItChanges) {
  trigger();
  const auto condition = "If-None-Match: " + get("/runs/1").headers.at("etag");
  const auto unchanged = get_with(condition, "/runs/1");
  EXPECT_EQ(unchanged.status, 304);
  EXPECT_THAT(unchanged.body, IsEmpty());
  claim("box");
  const auto changed = get_with(condition, "/runs/1");
  EXPECT_EQ(changed.status, 200);
  EXPECT_THAT(changed.body, HasSubstr("building"));
}

TEST_F(ReusedViewTest, ALargePageIsCompressedOnlyForThoseWhoAsk) {
  trigger(request_for("{arch: [sm_90], a: [0,1,2,3,4,5,6,7,8,9], b: [0,1,2,3,4,5,6,7,8,9], c: [0,1,2]}"));
  const auto packed = get_with("Accept-Encoding: br, gzip", "/runs/1");
  EXPECT_EQ(packed.headers.at("content-encoding"), "gzip");
  EXPECT_TRUE(packed.body.starts_with("\x1f\x8b"));
  for (const auto& headers : {Strings{"Accept-Encoding: gzip;q=0"}, Strings{"Accept-Encoding: identity"},
                              Strings{"Accept-Encoding: gzip", "Sec-Fetch-Site: cross-site"}}) {
    const auto plain = HttpClient().send({.url = server->url() + "/runs/1", .headers = headers});
    EXPECT_FALSE(plain.headers.contains("content-encoding"));
    EXPECT_THAT(plain.body, AllOf(HasSubstr("0 of 300 have ended"), HasSubstr("and 200 more")));
  }
}

TEST_F(ReusedViewTest, WhatOneViewerMaySeeIsNotShownToTheNext) {
  trigger(request_for("{arch: [sm_90]}", "open"));
  trigger(request_for("{arch: [sm_90]}", "secret"));
  post("projects/2/privacy", R"({"is_private": true})");
  add_token({.role = Role::read, .scope = Strings{"example.test/elsewhere"}}, "scoped");
  add_token({.role = Role::agent}, "agent");
  for (const auto* path : {"/", "/projects/2", "/runs/2", "/api/v1/projects", "/api/v1/runs", "/api/v1/runs/2"}) {
    EXPECT_THAT(get_as(admin_token, path).body, HasSubstr("secret")) << path;
    EXPECT_THAT(get(path).body, Not(HasSubstr("secret"))) << path;
    for (const auto* token : {"scoped", "agent"})
      EXPECT_THAT(get_as(token, path).body, Not(HasSubstr("secret"))) << path;
    EXPECT_THAT(get_as(admin_token, path).body, HasSubstr("secret")) << path;
  }
  const auto* comparison = "/api/v1/projects/1/compare?from=1&to=2";
  EXPECT_EQ(get_as(admin_token, comparison).status, 200);
  EXPECT_EQ(get(comparison).status, 404);
}

TEST_F(ReusedViewTest, NeitherAKeptPageNorItsTagOutlastsTheRightToIt) {
  trigger();
  const auto condition = "If-None-Match: " + get("/runs/1").headers.at("etag");
  write_from_elsewhere([](Connection& connection) { set_project_privacy(connection, 1, true); });
  EXPECT_EQ(get("/runs/1").status, 404);
  EXPECT_EQ(get_with(condition, "/runs/1").status, 404);

  const auto id = add_token({.role = Role::read}, "reader");
  write_from_elsewhere([&](Connection& connection) { insert_session(connection, sha256_hex("abc"), id, INT64_MAX); });
  EXPECT_EQ(get_as("reader", "/runs/1").status, 200);
  EXPECT_EQ(get_with("Cookie: archgrid_session=abc", "/runs/1").status, 200);
  write_from_elsewhere([](Connection& connection) { delete_session(connection, sha256_hex("abc")); });
  EXPECT_EQ(get_with("Cookie: archgrid_session=abc", "/runs/1").status, 404);
  post(formatted("tokens/{}/revoke", id));
  EXPECT_EQ(get_as("reader", "/runs/1").status, 401);
}

TEST_F(ReusedViewTest, OneClientsHostHeaderDoesNotReachAnother) {
  EXPECT_THAT(get_with("Host: elsewhere.test", "/").body, HasSubstr("elsewhere.test"));
  EXPECT_THAT(get("/").body, Not(HasSubstr("elsewhere.test")));
}

}  // namespace
}  // namespace archgrid::test
