#include "cli/commands/commands.hpp"

#include <iostream>

#include "cli/options.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

struct ReportOptions {
  std::int64_t cell_id = 0;
  ServerOrDataOptions store;
};

int print_report(const ReportOptions& options) {
  std::cout << options.store.call("GET", formatted("cells/{}/report", options.cell_id));
  return 0;
}

}  // namespace

void add_report_command(const CommandLine& root) {
  const auto options = std::make_shared<ReportOptions>();
  const auto command = root.subcommand("report", "Print a cell's result as Markdown, for a bug tracker");
  command.option("cell", options->cell_id, "The cell's id", CommandLine::Presence::required);
  options->store.add_to(command);
  command.on_run([options] { return print_report(*options); });
}

}  // namespace archgrid
