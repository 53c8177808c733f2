#include <iostream>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/options.hpp"
#include "core/base/json.hpp"

namespace archgrid {
namespace {

struct RetireOptions {
  std::string name;
  ServerOrDataOptions store;
};

int retire_by_name(const RetireOptions& options) {
  options.store.call("POST", "retirements", dump_json({{"name", options.name}}));
  std::cerr << options.name << " is retired.\n";
  return 0;
}

}  // namespace

void add_retire_command(const CommandLine& root) {
  const auto options = std::make_shared<RetireOptions>();
  const auto command = root.subcommand("retire", "Forget a card, or a host and its credential");
  command.option("name", options->name, "A host's name or a card's UUID", CommandLine::Presence::required);
  options->store.add_to(command);
  command.on_run([options] { return retire_by_name(*options); });
}

}  // namespace archgrid
