#include "agent/launchers/node_job.hpp"

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/interruption.hpp"

namespace archgrid {

void add_node_job_command(const CommandLine& root) {
  const auto folder = std::make_shared<std::string>();
  const auto command = root.hidden_subcommand("node-job");
  command.option("folder", *folder, "The job's folder", CommandLine::Presence::required);
  command.on_run([folder] {
    NodeJob(*folder).run(interruption());
    return 0;
  });
}

}  // namespace archgrid
