#pragma once

#include <memory>
#include <optional>
#include <string>

#include "client/http_client.hpp"
#include "core/model/host.hpp"
#include "core/model/job.hpp"
#include "core/model/run.hpp"
#include "server/server.hpp"
#include "tests/support/assertions.hpp"

namespace archgrid::test {

inline const Card h100{"GPU-h100", "NVIDIA H100", Arch{90}, 81559};
inline const Card l4{"GPU-l4", "NVIDIA L4", Arch{89}, 23034};

/// CUDA 13 with cuSOLVER, and leave to run the requests of `request_for`, also from forks.
Inventory inventory_with(std::vector<Card> cards);

/// A clean, trusted commit on main. `axes` is the YAML under `matrix:`.
RunRequest request_for(const std::string& axes = "{arch: [sm_90]}", const std::string& name = "solver");

AttemptResult result_of(CellState state, const std::string& reason = "");

/// One test, which ends as `state` does.
AttemptResult test_result(CellState state, const Card& card = h100);

inline std::string build_lease(const Assignment& assignment) { return lease_of(assignment.job, Phase::build).value(); }
inline std::string test_lease(const Assignment& assignment) { return lease_of(assignment.job, Phase::test).value(); }

/// "STATUS REASON" for a refusal, and else the status alone.
std::string answer_of(const HttpResponse& response);

/// A real server on a loopback port, and the requests that clients and agents make of it.
/// Those that return no answer throw on a refusal. Requests may come from several threads.
class ServerFixture : public ::testing::Test {
 protected:
  ServerFixture();

  /// With the present `settings`, on the same folder.
  void restart();
  std::string new_token(Role role) const;

  HttpResponse get(const std::string& path) const;
  HttpResponse post(const std::string& api_path, const std::string& body = "") const;
  HttpResponse post_as(const std::string& token, const std::string& api_path, const std::string& body = "") const;

  archgrid::Run trigger(const RunRequest& request = request_for()) const;
  archgrid::Run run(std::int64_t id) const;
  Cell cell(std::int64_t id) const;
  std::vector<Attempt> attempts(std::int64_t cell_id) const;
  std::vector<Host> hosts() const;

  /// "passed", or "passed, then built", for each entry of the first project's grid.
  Strings grid(const std::string& query = "") const;

  void enrol(const std::string& host, const Inventory& inventory = inventory_with({h100})) const;
  std::optional<Assignment> claim(const std::string& host, const std::string& claim_id = "", int wait_ms = 0) const;
  std::string heartbeat(const std::string& lease, int wait_ms = 0) const;
  std::string report(const std::string& lease, const AttemptResult& report) const;
  HttpResponse send_log(const std::string& lease, std::int64_t offset, const std::string& bytes) const;

  /// Reports a build, and tests where `state` needs them.
  void finish(const Assignment& assignment, CellState state) const;

  TemporaryFolder folder;
  ServerSettings settings{.data = folder.path() / "data", .listen = "127.0.0.1:0", .lease = std::chrono::hours(1)};
  std::unique_ptr<Server> server;
  std::string admin_token;
};

}  // namespace archgrid::test
