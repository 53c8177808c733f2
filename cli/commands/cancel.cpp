#include <iostream>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/options.hpp"
#include "core/base/format.hpp"
#include "core/model/run.hpp"

namespace archgrid {
namespace {

struct CancelOptions {
  std::int64_t run_id = 0;
  ServerOptions server;
  bool json = false;
};

int cancel(const CancelOptions& options) {
  ApiClient api(options.server.access(), std::chrono::seconds(15));
  const auto answer = api.post(formatted("runs/{}/cancel", options.run_id));
  std::cout << (options.json ? answer : formatted("Run {}: {}.", options.run_id, decode<Run>(answer).summary)) << '\n';
  return 0;
}

}  // namespace

void add_cancel_command(const CommandLine& root) {
  const auto options = std::make_shared<CancelOptions>();
  const auto command = root.subcommand("cancel", "Stop a run; cells that have ended keep their results");
  command.option("run", options->run_id, "The run's id", CommandLine::Presence::required);
  options->server.add_to(command);
  command.flag("--json", options->json, "Print the run as JSON");
  command.on_run([options] { return cancel(*options); });
}

}  // namespace archgrid
