#include <memory>

#include "cli/bundle_run.hpp"
#include "cli/commands/commands.hpp"
#include "core/carry/bundle.hpp"

namespace archgrid {
namespace {

int run(const BundleRunOptions& options) {
  if (Bundle::is_bundle(options.run.matrix.file)) {
    if (options.run.keep || options.run.follow.verbose)
      throw InputError("--keep and --verbose are for a matrix file; a bundle's report holds its logs");
    return run_bundle(options);
  }
  const auto matrix = options.run.matrix.load();
  if (!options.report.empty()) throw InputError("--report is for a bundle, which 'archgrid pack' makes");
  return run_locally(options.run, matrix);
}

}  // namespace

void add_run_command(const CommandLine& root) {
  const auto options = std::make_shared<BundleRunOptions>();
  const auto command = root.subcommand("run", "Build and test a matrix on this machine, or test a bundle");
  options->run.add_to(command);
  options->run.add_keep_flag(command);
  command.flag("--serve", options->run.serve, "Serve the pages, during the run and after it");
  command.option("--listen", options->run.listen, "Serve them on HOST:PORT; by default 127.0.0.1:8080, or a free port");
  command.path_option("--report", options->report,
                      "For a bundle: the report to write; by default archgrid-report.json");
  command.flag("--yes", options->yes, "For a bundle: run it without asking");
  command.example("Build and test every cell of archgrid.yml", "archgrid run");
  command.example("Run some of the cells, and then open the dashboard", "archgrid run --only arch=sm_89 --serve");
  command.example("Check this machine's card with a small suite of archgrid's own", "archgrid run builtin:smoke");
  command.on_run([options] { return run(*options); });
}

}  // namespace archgrid
