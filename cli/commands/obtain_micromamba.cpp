#include <iostream>

#include "agent/toolkits/micromamba.hpp"
#include "cli/commands/commands.hpp"

namespace archgrid {

/// For the project's scripts, which install their linters with it.
void add_obtain_micromamba_command(const CommandLine& root) {
  root.hidden_subcommand("obtain-micromamba").on_run([] {
    std::cout << obtain_micromamba([](std::string_view text) { std::cerr << text; }).string() << '\n';
    return 0;
  });
}

}  // namespace archgrid
