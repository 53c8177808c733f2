#include <algorithm>
#include <iostream>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "agent/folders/kept_folders.hpp"
#include "agent/folders/work_folder.hpp"
#include "agent/jobs/shell_job.hpp"
#include "agent/steps/step_environment.hpp"
#include "cli/commands/commands.hpp"
#include "cli/interruption.hpp"
#include "cli/local_run.hpp"
#include "cli/output/log_text.hpp"
#include "cli/output/shell_stream.hpp"
#include "core/base/console.hpp"
#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "core/base/log.hpp"
#include "core/base/terminal_text.hpp"
#include "core/carry/bundle.hpp"
#include "core/matrix/plan.hpp"
#include "core/verdict/reproduction.hpp"

namespace archgrid {
namespace {

struct ShellOptions {
  LocalRunOptions run;
  bool no_build = false;
};

/// No --only can shut out a cell that only has further keys, so one whose every key is named comes before those.
std::optional<PlannedCell> cell_named_in_full(const Matrix& matrix, const Plan& plan, const Strings& only) {
  std::set<std::string> named_keys;
  for (const auto& option : only) named_keys.insert(matrix.keys.resolve(option.substr(0, option.find('='))));
  if (named_keys.size() != only.size()) return std::nullopt;
  const auto is_named = [&](const PlannedCell& cell) {
    return std::ranges::all_of(combination_of(cell.values),
                               [&](const auto& value) { return named_keys.contains(value.first); });
  };
  if (std::ranges::count_if(plan.cells, is_named) != 1) return std::nullopt;
  return *std::ranges::find_if(plan.cells, is_named);
}

PlannedCell the_one_cell(const Matrix& matrix, const Selection& selection) {
  const auto plan = make_plan(matrix, selection);
  if (plan.cells.size() == 1) return plan.cells.front();
  if (auto cell = cell_named_in_full(matrix, plan, selection.only)) return *cell;
  auto text = formatted("a shell is for one cell, and {} are selected; pick one with:", plan.cells.size());
  for (const auto& cell : plan.cells) text += "\n " + only_options(plan.keys, cell.values);
  throw InputError(plain_text(text));
}

int open_shell(const ShellOptions& options) {
  const auto& local = options.run;
  if (Bundle::is_bundle(local.matrix.file)) throw InputError("a shell needs a matrix file, and this is a bundle");
  const auto matrix = local.matrix.load();
  const auto cell = the_one_cell(matrix, local.matrix.selection);
  if (cell.unsupported) throw InputError("the cell is unsupported: " + *cell.unsupported);
  log_only_warnings();
  auto settings = local.agent_settings();
  if (local.install_toolkits) install_missing_toolkits(Plan{.cells = {cell}}, settings);

  const auto stop = interruption();
  remove_abandoned_work_folders(settings.work_root);
  const auto snapshot = local.take_snapshot(matrix, settings.work_root);
  const WorkFolder scratch(settings.work_root, random_work_folder_name());
  settings.data = scratch.path();
  local.lend_cache(settings, local.data_folder());

  KeptFolders kept;
  PlainLines log;
  ShellStream output(std::cout, masker_for(settings));
  ShellStream errors(std::cerr, masker_for(settings));
  const ShellJob job{.matrix = matrix,
                     .selection = local.matrix.selection,
                     .cell = cell,
                     .local_run = LocalRun{.snapshot = snapshot.get(), .kept_folders = local.keep ? &kept : nullptr},
                     .start = options.no_build ? ShellStart::source_only : ShellStart::built,
                     .log = [&](std::string_view bytes) { std::cerr << for_console(log.feed(bytes)); },
                     .output = ShellOutput{[&](std::string_view bytes) { output.write(bytes); },
                                           [&](std::string_view bytes) { errors.write(bytes); }}};
  return do_shell_job(settings, job, stop);
}

}  // namespace

void add_shell_command(const CommandLine& root) {
  const auto options = std::make_shared<ShellOptions>();
  const auto command = root.subcommand("shell", "Build one cell, and open a shell in its environment, with its card");
  options->run.add_place_options(command);
  options->run.add_keep_flag(command);
  command.flag("--no-build", options->no_build, "Open the shell on the fresh source, without building it");
  command.example("Debug one cell", "archgrid shell --only arch=sm_89 --only toolkit=13.0");
  command.on_run([options] { return open_shell(*options); });
}

}  // namespace archgrid
