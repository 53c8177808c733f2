#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "agent/inventory/driver_probe.hpp"
#include "agent/inventory/toolkit_search.hpp"
#include "cli/commands/commands.hpp"
#include "cli/local_run.hpp"
#include "core/base/console.hpp"
#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "core/base/version.hpp"
#include "core/starter/build_choice.hpp"
#include "core/starter/starter_matrix.hpp"
#include "core/starter/text_search.hpp"
#include "core/starter/trial.hpp"
#include "process/process.hpp"

namespace archgrid {
namespace {

struct InitOptions {
  std::string folder = ".";
  bool force = false;
  bool try_cell = false;
};

/// This host's cards first, then the two that most users' reports come from.
Strings starter_archs() {
  Strings archs;
  for (const auto& card : probe_driver().cards) append_distinct(archs, name_of(card.capability));
  for (const auto* arch : {"sm_89", "sm_120"}) append_distinct(archs, arch);
  return archs;
}

/// The newest release of each major version that this host has.
Strings starter_toolkits() {
  auto installed = ToolkitFinder({}).find();
  std::ranges::sort(installed, [](const Toolkit& left, const Toolkit& right) {
    return compare_versions(left.version, right.version) > 0;
  });
  Strings majors;
  Strings toolkits;
  for (const auto& toolkit : installed) {
    append_distinct(majors, major_of(toolkit.version));
    if (majors.size() > toolkits.size()) toolkits.emplace_back(major_minor(toolkit.version));
  }
  return toolkits.empty() ? Strings{"13", "12.8"} : toolkits;
}

/// Empty if there is no such script, or it fails. Some leave a log behind, so it runs in a folder of its own.
std::string configure_help_of(const ProjectTree& tree) {
  if (!tree.has("configure")) return {};
  const TemporaryFolder scratch;
  const auto help = capture_process({.argv = {tree.root() / "configure", "--help"},
                                     .directory = scratch.path(),
                                     .timeout = std::chrono::seconds(10)});
  return help.outcome.succeeded() ? help.output : "";
}

bool user_wants_trial(const std::string& trial) {
  if (isatty(STDIN_FILENO) == 0 || isatty(STDOUT_FILENO) == 0) return false;
  std::cout << formatted("Try one cell now? This {}. [y/N] ", trial) << std::flush;
  std::string answer;
  std::getline(std::cin, answer);
  return contains(Strings{"y", "yes"}, lowercase(trim(answer)));
}

int try_whole_cell(const fs::path& file) {
  LocalRunOptions options;
  options.matrix.file = file;
  options.matrix.selection.subset = "quick";
  return run_locally(options, options.matrix.load());
}

void print_first_object(const Run& run) {
  for (const auto& cell : run.cells) {
    for (const auto& binary : cell.outcome.evidence.binaries) {
      std::cout << formatted(
          "The first CUDA object has code for {}. The rest of the build and the tests are untried.\n",
          join(binary.targets, ", "));
    }
  }
}

int try_first_object(const fs::path& file, const Starter& starter) {
  LocalRunOptions options;
  options.matrix.file = file;
  options.follow.on_printed = print_first_object;
  return run_locally(options, parse_matrix(first_object_matrix(starter), file));
}

int init(const InitOptions& options) {
  if (!fs::is_directory(options.folder)) throw InputError("there is no folder " + options.folder);
  const auto folder = fs::canonical(options.folder);
  const auto file = (fs::path(options.folder) / "archgrid.yml").lexically_normal();
  if (fs::exists(file) && !options.force) throw InputError(file.string() + " exists; --force replaces it");

  ProjectSurvey project(folder);
  project.configure_help = configure_help_of(project.tree);
  const Starter starter{.name = project_name_for(folder),
                        .archs = starter_archs(),
                        .toolkits = starter_toolkits(),
                        .is_repository_root = fs::exists(folder / ".git"),
                        .guess = guess_project(project),
                        .advice = advise_surroundings(project)};
  const auto text = starter_matrix(starter);
  parse_matrix(text, file);  // throws in place of writing a file that `plan` refuses
  write_file(folder / "archgrid.yml", text);
  const auto& guess = starter.guess;
  std::cout << for_console(formatted("Wrote {} for a project that uses {}{}.\n{}", file.string(), guess.style,
                                     guess.framework.empty() ? "" : " and " + guess.framework,
                                     starter_remarks(starter)));

  const bool is_slow = is_slow_to_build(project.tree, guess);
  const auto trial = formatted("builds {} with CUDA {} {}", starter.archs[0], starter.toolkits[0],
                               is_slow ? "up to the first CUDA object, and checks its target" : "and runs the tests");
  int exit_code = 0;
  if (options.try_cell) std::cout << formatted("The trial {}.\n", trial) << std::flush;
  if (options.try_cell || user_wants_trial(trial)) {
    if (!is_slow) return try_whole_cell(file);
    exit_code = try_first_object(file, starter);
  }
  std::cout << formatted("Next: archgrid run{} --subset quick\n",
                         file.has_parent_path() ? " " + shell_word(file.string()) : "");
  return exit_code;
}

}  // namespace

void add_init_command(const CommandLine& root) {
  const auto options = std::make_shared<InitOptions>();
  const auto command = root.subcommand("init", "Write an archgrid.yml for a CMake, Make, autotools or Python project");
  command.option("folder", options->folder, "The project's folder");
  command.flag("--force", options->force, "Replace an existing file");
  command.flag("--try", options->try_cell, "Then try one cell, without asking");
  command.example("Write archgrid.yml for the project in this folder, and try one cell", "archgrid init --try");
  command.on_run([options] { return init(*options); });
}

}  // namespace archgrid
