#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/follow_run.hpp"
#include "cli/options.hpp"
#include "core/base/digest.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

struct RerunOptions {
  std::int64_t run_id = 0;
  ServerOptions server;
  FollowOptions follow;
};

}  // namespace

void add_rerun_command(const CommandLine& root) {
  const auto options = std::make_shared<RerunOptions>();
  const auto command = root.subcommand("rerun", "Start a new run of an earlier one's source and cells");
  command.option("run", options->run_id, "The earlier run's id", CommandLine::Presence::required);
  options->server.add_to(command);
  options->follow.add_no_wait_flag(command);
  options->follow.add_json_flag(command);
  options->follow.add_verbose_flag(command);
  command.on_run([options] {
    return post_and_follow_run(options->server.access(), formatted("runs/{}/rerun", options->run_id),
                               encode(RunRequest{random_hex(16)}), options->follow);
  });
}

}  // namespace archgrid
