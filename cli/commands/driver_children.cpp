#include <unistd.h>
#include "agent/cards/canary.hpp"
#include "agent/cards/event_listener.hpp"
#include "agent/inventory/driver_reading.hpp"
#include "cli/commands/commands.hpp"

namespace archgrid {
namespace {

/// The toolkit's stub libraries print a warning on standard output, which is for the answer alone.
Descriptor take_standard_output() {
  Descriptor output(dup(STDOUT_FILENO));
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return output;
}

template <typename Answer>
void add_question(const CommandLine& command, Answer (*ask)()) {
  command.on_run([ask] {
    const auto output = take_standard_output();
    write_all(output, encode(ask()) + "\n");
    return 0;
  });
}

}  // namespace

void add_driver_child_commands(const CommandLine& root) {
  add_question(root.hidden_subcommand("probe-driver"), read_driver_in_this_process);
  add_question(root.hidden_subcommand("canary"), run_canary_in_this_process);

  const auto uuids = std::make_shared<Strings>();
  const auto watch = root.hidden_subcommand("watch-cards");
  watch.option("--card", *uuids, "A card's UUID");
  const auto agent = std::make_shared<std::int64_t>();
  watch.option("--agent", *agent, "The id of the process below which the tests run");
  watch.on_run([uuids, agent] {
    listen_to_cards(*uuids, static_cast<unsigned>(*agent), take_standard_output());
    return 0;
  });
}

}  // namespace archgrid
