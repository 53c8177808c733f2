#include "agent/witness/readable_names.hpp"
#include "cli/commands/commands.hpp"

namespace archgrid {

void add_name_kernels_command(const CommandLine& root) {
  const auto file = std::make_shared<std::string>();
  const auto command = root.hidden_subcommand("name-kernels");
  command.option("FILE", *file, "A symbol on each line", CommandLine::Presence::required);
  command.on_run([file] {
    print_readable_names(*file);
    return 0;
  });
}

}  // namespace archgrid
