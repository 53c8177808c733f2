#include <cerrno>
#include <chrono>
#include <cstdint>
#include <iostream>
#include <memory>
#include <string_view>
#include <system_error>
#include <thread>

#include "cli/cell_log.hpp"
#include "cli/commands/commands.hpp"
#include "cli/options.hpp"
#include "core/base/console.hpp"
#include "core/base/files.hpp"
#include "core/base/format.hpp"
#include "core/base/waiting.hpp"

namespace archgrid {
namespace {

struct LogOptions {
  std::int64_t cell_id = 0;
  ServerOrDataOptions store;
  bool follow = false;
};

void print_log_lines(std::string_view lines) {
  if (!(std::cout << for_console(lines) << std::flush)) throw_errno("cannot write the log");
}

void print_log(const LogOptions& options) {
  constexpr Milliseconds pause(500);
  auto api = options.store.reader(options.follow ? Outage::brief : Outage::none);
  auto cell = read_attempts(api, options.cell_id);
  if (options.follow) api = options.store.reader(Outage::restart);
  if (cell.attempts.empty()) {
    const bool waits = options.follow && is_under_way(cell.state);
    std::cerr << formatted("Cell {} is {}, and has no log{}.\n", options.cell_id, name_of(cell.state),
                           waits ? " yet; waiting for it" : "");
  }
  for (LogReader reader; true; cell = read_attempts(api, options.cell_id)) {
    for (const auto& attempt : cell.attempts) reader.read_on(api, attempt, print_log_lines);
    if (!options.follow) return reader.finish(print_log_lines);
    if (!is_under_way(cell.state)) return;
    std::this_thread::sleep_for(pause);
  }
}

}  // namespace

void add_log_command(const CommandLine& root) {
  const auto options = std::make_shared<LogOptions>();
  const auto command = root.subcommand("log", "Print the log of a cell's build and tests");
  command.option("cell", options->cell_id, "The cell's id", CommandLine::Presence::required);
  options->store.add_to(command);
  command.flag("--follow", options->follow, "Wait for the cell, and print its log as it grows until the cell ends");
  command.example("Print the log of cell 12 of a local run", "archgrid log 12");
  command.on_run([options] {
    try {
      print_log(*options);
    } catch (const std::system_error& error) {
      if (error.code().value() != EPIPE) throw;  // `head` has seen enough
    }
    return 0;
  });
}

}  // namespace archgrid
