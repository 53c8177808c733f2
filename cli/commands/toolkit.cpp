#include <iostream>
#include <memory>

#include "agent/inventory/toolkit_search.hpp"
#include "agent/toolkits/toolkit_install.hpp"
#include "agent/toolkits/toolkit_listing.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/status_line.hpp"
#include "core/base/format.hpp"
#include "core/base/json.hpp"

namespace archgrid {
namespace {

struct ToolkitOptions {
  std::string version;
  std::string with;
  bool if_missing = false;
  bool json = false;
};

InstallOutcome provide_toolkit(const ToolkitOptions& options, const OutputSink& show_progress) {
  const auto request = ToolkitRequest::for_version(options.version);
  if (options.if_missing) {
    const auto toolkits = ToolkitFinder({}).find();
    if (const auto* toolkit = request.first_match(toolkits)) return {*toolkit, false};
  }
  return install_toolkit(request, show_progress);
}

InstallOutcome provide_with_libraries(const ToolkitOptions& options, bool wants_cuquantum) {
  StatusLine status("Installing CUDA " + options.version);
  const auto show_progress = [&](std::string_view text) { status.say(text); };
  auto outcome = provide_toolkit(options, show_progress);
  outcome.toolkit = with_cupti(outcome.toolkit, show_progress);
  if (!wants_cuquantum) return outcome;
  const auto completed = install_cuquantum(outcome.toolkit, show_progress);
  return {completed.toolkit, outcome.installed || completed.installed};
}

int install(const ToolkitOptions& options) {
  const bool wants_cuquantum = lowercase(options.with) == "cuquantum";
  if (!wants_cuquantum && !options.with.empty())
    throw InputError(formatted("--with takes 'cuquantum', not '{}'", shortened(options.with, 40)));
  const auto [toolkit, installed] = provide_with_libraries(options, wants_cuquantum);
  if (options.json) {
    std::cout << dump_json({{"installed", installed}, {"toolkit", toolkit}}, 2) << '\n';
  } else {
    std::cout << formatted("CUDA {} is {} in {}\n", toolkit.version, installed ? "installed" : "already", toolkit.root);
    if (wants_cuquantum) std::cout << formatted("Its cuQuantum is in {}\n", toolkit.cuquantum_root);
  }
  return 0;
}

int list(const ToolkitOptions& options) {
  const auto toolkits = ToolkitFinder({}).find();
  std::cout << (options.json ? dump_json({{"toolkits", toolkits}}, 2) + "\n" : toolkit_listing(toolkits));
  return 0;
}

}  // namespace

void add_toolkit_command(const CommandLine& root) {
  const auto options = std::make_shared<ToolkitOptions>();
  const auto toolkit = root.subcommand("toolkit", "List and install CUDA toolkits");

  const auto install_command = toolkit.subcommand("install", "Install a toolkit from conda-forge, without root");
  install_command.option("VERSION", options->version, "12.8, 13 (which installs 13.0), or another major.minor",
                         CommandLine::Presence::required);
  install_command.option("--with", options->with, "cuquantum: also get NVIDIA's cuQuantum for it");
  install_command.flag("--if-missing", options->if_missing,
                       "Use any toolkit of that version that has the math libraries");
  install_command.flag("--json", options->json, "Print the toolkit as JSON");
  install_command.example("Get CUDA 13, unless this host has it", "archgrid toolkit install 13 --if-missing");
  install_command.on_run([options] { return install(*options); });

  const auto list_command = toolkit.subcommand("list", "List this host's toolkits, preferred ones first");
  list_command.flag("--json", options->json, "Print the toolkits as JSON");
  list_command.on_run([options] { return list(*options); });
}

}  // namespace archgrid
