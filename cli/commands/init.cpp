#include <algorithm>
#include <iostream>

#include "agent/inventory/driver_probe.hpp"
#include "agent/inventory/toolkit_search.hpp"
#include "cli/commands/commands.hpp"
#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "core/base/version.hpp"
#include "core/starter/starter_matrix.hpp"

namespace archgrid {
namespace {

struct InitOptions {
  std::string folder = ".";
  bool force = false;
};

void add_once(Strings& list, std::string_view item) {
  if (!contains(list, item)) list.emplace_back(item);
}

/// This host's cards first, then the two that most users' reports come from.
Strings starter_archs() {
  Strings archs;
  for (const auto& card : probe_driver().cards) add_once(archs, name_of(card.capability));
  for (const auto* arch : {"sm_89", "sm_120"}) add_once(archs, arch);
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
    add_once(majors, major_of(toolkit.version));
    if (majors.size() > toolkits.size()) toolkits.emplace_back(major_minor(toolkit.version));
  }
  return toolkits.empty() ? Strings{"13", "12.8"} : toolkits;
}

int init(const InitOptions& options) {
  if (!fs::is_directory(options.folder)) throw InputError("there is no folder " + options.folder);
  const auto folder = fs::canonical(options.folder);
  const auto file = (fs::path(options.folder) / "archgrid.yml").lexically_normal();
  if (fs::exists(file) && !options.force) throw InputError(file.string() + " exists; --force replaces it");
  const auto guess = guess_project(folder);
  auto text = starter_matrix(shortened(folder.filename().string(), 100), guess, starter_archs(), starter_toolkits());
  // Steps start at the root of the repository otherwise.
  if (!fs::exists(folder / ".git")) text += "\n# Steps start in this folder.\nsource: .\n";
  write_file(folder / "archgrid.yml", text);
  std::cout << formatted("Wrote {} for a project that uses {}.\n", file.string(), guess.style);
  for (const auto& note : guess.notes) std::cout << note << '\n';
  if (guess.test.empty()) std::cout << "No tests were found; add them to the file.\n";
  std::cout << formatted("Next: archgrid run{} --subset quick\n",
                         file.has_parent_path() ? " " + shell_word(file.string()) : "");
  return 0;
}

}  // namespace

void add_init_command(const CommandLine& root) {
  const auto options = std::make_shared<InitOptions>();
  const auto command = root.subcommand("init", "Write an archgrid.yml for a CMake, Make, autotools or Python project");
  command.option("folder", options->folder, "The project's folder");
  command.flag("--force", options->force, "Replace an existing file");
  command.on_run([options] { return init(*options); });
}

}  // namespace archgrid
