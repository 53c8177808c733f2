#include <SQLiteCpp/Database.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <array>

#include "core/base/format.hpp"
#include "tests/server/server_fixture.hpp"

namespace archgrid::test {
namespace {

using ::testing::StartsWith;

class ServerApiTest : public ServerFixture {
 protected:
  /// Sends the bytes as they are, and returns all that the server says until it hangs up.
  std::string exchange(const std::string& bytes) const {
    const auto url = server->url();
    const auto port = static_cast<std::uint16_t>(std::stoi(url.substr(url.rfind(':') + 1)));
    const sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const Descriptor peer(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    if (connect(peer.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
      throw_errno("cannot connect");
    write_all(peer, bytes);
    shutdown(peer.number(), SHUT_WR);
    std::string answer;
    std::array<char, 4096> buffer{};
    for (ssize_t size = 0; (size = recv(peer.number(), buffer.data(), buffer.size(), 0)) > 0;) {
      answer.append(buffer.data(), size);
    }
    return answer;
  }

  std::string post_head(const std::string& api_path) const {
    return formatted("POST /api/v1/{} HTTP/1.1\r\nAuthorization: Bearer {}\r\n", api_path, admin_token);
  }

  void expect_an_empty_server() const {
    EXPECT_EQ(get("/api/v1/runs").body, "{\"runs\":[]}\n");
    EXPECT_EQ(get("/api/v1/projects").body, "{\"next_offset\":null,\"projects\":[]}\n");
    EXPECT_THAT(hosts(), IsEmpty());
  }
};

TEST_F(ServerApiTest, FirstStartMakesAPrivateFolderAndAnEmptyDatabase) {
  EXPECT_EQ(fs::status(settings.data).permissions(), fs::perms::owner_all);
  EXPECT_THAT(get("/healthz").body, HasSubstr(R"("status":"ok")"));
  expect_an_empty_server();
}

TEST_F(ServerApiTest, IsWholeAfterARestart) {
  enrol("box");
  const auto id = trigger(request_for("{arch: [sm_90], mode: [done, held, queued]}")).id;
  finish(claim("box").value(), CellState::passed);
  const auto held = claim("box").value();
  send_log(build_lease(held), 0, "before ");
  const auto before = encode(run(id));

  restart();

  EXPECT_EQ(encode(run(id)), before);
  EXPECT_EQ(heartbeat(build_lease(held)), "204");
  send_log(build_lease(held), 7, "after");
  EXPECT_EQ(get(formatted("/api/v1/attempts/{}/log", attempts(held.cell_id).at(0).id)).body, "before after");
  finish(held, CellState::passed);
  finish(claim("box").value(), CellState::passed);
  EXPECT_EQ(run(id).verdict, Verdict::passed);
}

TEST_F(ServerApiTest, RefusesAFolderOrAddressThatIsInUse) {
  EXPECT_THROW(Server{settings}, DataFolderInUse);
  const ServerSettings same_port{folder.path() / "other", server->url().substr(std::string("http://").size())};
  EXPECT_THAT(input_error_of([&] { Server{same_port}; }), HasSubstr("choose another with --listen"));
  EXPECT_EQ(get("/healthz").status, 200);
}

TEST_F(ServerApiTest, RefusesADatabaseFromANewerRelease) {
  server.reset();
  SQLite::Database((settings.data / "archgrid.sqlite").string(), SQLite::OPEN_READWRITE)
      .exec("PRAGMA user_version = 999");
  EXPECT_THAT(input_error_of([&] { restart(); }), HasSubstr("made by a newer release"));
}

TEST_F(ServerApiTest, RefusesADamagedDatabaseAndLeavesItAlone) {
  server.reset();
  const std::string damage(4096, 'x');
  write_file(settings.data / "archgrid.sqlite", damage);
  EXPECT_THAT(input_error_of([&] { restart(); }), HasSubstr("archgrid.sqlite is damaged"));
  EXPECT_EQ(read_file(settings.data / "archgrid.sqlite"), damage);
}

TEST_F(ServerApiTest, StoresNoToken) {
  trigger();
  std::string stored;
  for (const auto& file : fs::directory_iterator(settings.data)) stored += read_file(file.path());
  EXPECT_NE(stored.find("example.test/lab/solver"), std::string::npos);
  EXPECT_EQ(stored.find(admin_token.substr(admin_token.size() - 20)), std::string::npos);
}

TEST_F(ServerApiTest, TheProcessTokenAndLocalRunsEndWithTheProcess) {
  EXPECT_THAT(server->process_token(), IsEmpty());
  settings.local_host = "laptop";
  restart();
  const auto token = server->process_token();
  EXPECT_EQ(post_as(token, "runs", encode(request_for())).status, 201);
  restart();
  EXPECT_EQ(post_as(token, "runs", encode(request_for())).status, 401);
  EXPECT_EQ(cell(1).state(), CellState::cancelled);
}

TEST_F(ServerApiTest, BadJsonGetsAReasonAndChangesNothing) {
  for (const auto* path : {"runs", "hosts", "claims", "retirements", "leases/x/report"}) {
    SCOPED_TRACE(path);
    for (const auto& body : Strings{"", "{", "{} {}", "{\"a\":\"\xff\"}", std::string(100'000, '[')}) {
      EXPECT_THAT(answer_of(post(path, body)), StartsWith("400 bad JSON"));
    }
    EXPECT_EQ(answer_of(post(path, "[]")), "400 expected a JSON object, not array");
  }
  expect_an_empty_server();
}

TEST_F(ServerApiTest, AWrongTypeOrValueNamesItsField) {
  EXPECT_THAT(answer_of(post("runs", R"({"matrix_text": 7})")), StartsWith("400 matrix_text: "));
  EXPECT_THAT(answer_of(post("runs", R"({"provenance": {"trust": "trustd"}})")),
              AllOf(StartsWith("400 provenance: trust: "), HasSubstr("did you mean 'trusted'")));
  EXPECT_THAT(answer_of(post("hosts", R"({"inventory": {"toolkits": "13"}})")), StartsWith("400 inventory: toolkits"));
  EXPECT_THAT(answer_of(post("hosts", R"({"protocol": 2})")), HasSubstr("upgrade the server"));
  EXPECT_THAT(answer_of(post("claims", R"({"protocol": 0})")), HasSubstr("upgrade the agent"));
  EXPECT_THAT(answer_of(post("hosts", R"({"protocol": 1, "host": "a\nb"})")), StartsWith("400 host: "));
  EXPECT_THAT(answer_of(post("claims?wait_ms=soon")), StartsWith("400 wait_ms: "));
  EXPECT_THAT(answer_of(get("/api/v1/runs?limit=501")), StartsWith("400 limit: "));
  expect_an_empty_server();
}

TEST_F(ServerApiTest, RefusesARunThatCouldNotBeRepeated) {
  const auto answer_with = [&](const Source& source) {
    auto request = request_for();
    request.source = source;
    return answer_of(post("runs", encode(request)));
  };
  const auto good = request_for().source;
  EXPECT_THAT(answer_with({good.kind, good.repository, "main", good.matrix_path}), StartsWith("400 source.digest"));
  EXPECT_THAT(answer_with({good.kind, good.repository, good.digest, "../a.yml"}), StartsWith("400 source.matrix_path"));
  EXPECT_THAT(answer_with({good.kind, "solver", good.digest, good.matrix_path}), StartsWith("400 repository"));
  EXPECT_THAT(answer_with({SourceKind::snapshot, "file:///solver"}), StartsWith("400 source: a snapshot"));
  EXPECT_THAT(answer_with({SourceKind::bundled, "builtin:kernels"}), StartsWith("400 source: the matrix does not"));
  EXPECT_THAT(answer_of(post("runs", encode(request_for("{arch: []}")))), StartsWith("400 matrix_text:2"));
  expect_an_empty_server();
}

TEST_F(ServerApiTest, RefusesAnOversizedBodyHoweverItIsSent) {
  const auto padded = encode(request_for()) + std::string(4 << 20, ' ');
  EXPECT_EQ(answer_of(post("runs", padded)), "413 the body is larger than the limit of 4 MiB");
  EXPECT_THAT(exchange(post_head("runs") + "Content-Length: 99999999999999\r\n\r\n"), StartsWith("HTTP/1.1 413"));
  EXPECT_THAT(exchange(post_head("runs") + "Transfer-Encoding: chunked\r\n\r\n400001\r\n"), StartsWith("HTTP/1.1 413"));
  expect_an_empty_server();
}

TEST_F(ServerApiTest, BadHttpGetsAReasonAndChangesNothing) {
  const auto body = encode(request_for());
  for (const auto& bytes : Strings{"\x16\x03\x01 hello\r\n\r\n", "GET / HTTP/9\r\n\r\n", "GET / HTTP/1.1\r\nHost",
                                   post_head("runs") + "Content-Length: -1\r\n\r\n",
                                   post_head("runs") + "Transfer-Encoding: chunked\r\n\r\nzz\r\n",
                                   post_head("runs") + formatted("Content-Length: {}\r\n\r\n{}", 9000, body)}) {
    EXPECT_THAT(exchange(bytes), AllOf(StartsWith("HTTP/1.1 400"), HasSubstr("bad HTTP: "))) << bytes;
  }
  EXPECT_THAT(exchange("GET / HTTP/1.1\r\nX: " + std::string(20'000, 'x') + "\r\n\r\n"), StartsWith("HTTP/1.1 431"));
  expect_an_empty_server();
}

TEST_F(ServerApiTest, SpeaksKeepAliveHeadAndContinue) {
  EXPECT_THAT(exchange("HEAD / HTTP/1.1\r\n\r\nGET /healthz HTTP/1.1\r\n\r\n"),
              AllOf(HasSubstr("Content-Security-Policy: default-src 'none'"), HasSubstr("\r\n\r\nHTTP/1.1 200"),
                    Not(HasSubstr("<html")), HasSubstr(R"("status":"ok")")));
  const auto body = encode(request_for());
  const auto rest = formatted("Expect: 100-continue\r\nContent-Length: {}\r\n\r\n{}", body.size(), body);
  EXPECT_THAT(exchange(post_head("runs") + rest), AllOf(StartsWith("HTTP/1.1 100"), HasSubstr("HTTP/1.1 201")));
}

TEST_F(ServerApiTest, UnknownAddressesAndIdsAreNotFound) {
  for (const std::string path : {"nothing", "runs/7", "runs/x", "runs/99999999999999999999", "cells/7", "cells/7/tests",
                                 "attempts/7/log", "projects/7/matrix"}) {
    EXPECT_THAT(answer_of(get("/api/v1/" + path)), StartsWith("404 ")) << path;
  }
  EXPECT_EQ(answer_of(post("runs/7/cancel")), "404 there is no run 7");
  EXPECT_EQ(answer_of(post("runs/7/rerun")), "404 there is no run 7");
  EXPECT_EQ(answer_of(get("/api/v1/claims")), "405 this address takes POST");
}

TEST_F(ServerApiTest, ARepeatedRequestGetsTheFirstRun) {
  auto request = request_for();
  request.request_id = "once";
  EXPECT_EQ(trigger(request).id, 1);
  restart();
  EXPECT_EQ(trigger(request).id, 1);
  EXPECT_EQ(trigger().id, 2);
}

TEST_F(ServerApiTest, ListsRunsNewestFirstInPages) {
  for (const auto* name : {"first", "second", "third"}) trigger(request_for("{arch: [sm_90]}", name));
  const auto lists_only = [](const char* name, const char* other, const char* another) {
    return AllOf(HasSubstr(name), Not(HasSubstr(other)), Not(HasSubstr(another)));
  };
  EXPECT_THAT(get("/api/v1/runs?limit=1").body, lists_only("third", "first", "second"));
  EXPECT_THAT(get("/api/v1/runs?limit=1&before=3").body, lists_only("second", "first", "third"));
  EXPECT_THAT(get("/api/v1/runs?project=1").body, lists_only("first", "second", "third"));
}

}  // namespace
}  // namespace archgrid::test
