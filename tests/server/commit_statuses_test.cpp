#include "server/store/commit_statuses.hpp"

#include "server/store/database.hpp"
#include "tests/server/server_fixture.hpp"

namespace archgrid::test {
namespace {

class CommitStatusesTest : public ServerFixture {
 protected:
  CommitStatusesTest() { enrol("box"); }

  CommitStatus status_for_pull_request(std::int64_t number) const {
    auto request = request_for();
    request.provenance.pull_request = number;
    return {.run_id = trigger(request).id, .repository = "lab/solver", .head_commit = "head", .context = "archgrid"};
  }
};

TEST_F(CommitStatusesTest, WhatIsRenewedWhileItIsBeingSentIsSentAgain) {
  const auto first = status_for_pull_request(1);
  const auto second = status_for_pull_request(2);
  Database(settings.data).write([&](Connection& connection) {
    const auto finish_sending = [&](const CommitStatus& status) {
      note_status_sent(connection, status, "pending");
      note_all_sent(connection, status, "pending");
      return next_due_commit_status(connection);
    };
    insert_commit_status(connection, first);
    auto status = next_due_commit_status(connection).value();
    renew_comments(connection, first.run_id, "");
    status = finish_sending(status).value();
    EXPECT_EQ(status.status_sent, "pending");

    insert_commit_status(connection, second);  // which takes the plain name from the first
    status = finish_sending(status).value();
    EXPECT_EQ(status.run_id, first.run_id);
    EXPECT_EQ(status.status_sent, "");
    EXPECT_EQ(finish_sending(status).value().run_id, second.run_id);
  });
}

}  // namespace
}  // namespace archgrid::test
