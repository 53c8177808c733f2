#include "core/cuda/compiler.hpp"

#include <iostream>
#include <memory>

#include "agent/inventory/compiler_search.hpp"
#include "agent/toolkits/compiler_install.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/status_line.hpp"
#include "core/base/format.hpp"
#include "core/base/json.hpp"
#include "core/placement/compiler_match.hpp"

namespace archgrid {
namespace {

struct CompilerOptions {
  std::string name;
  bool json = false;
};

int install_named_compiler(const CompilerOptions& options) {
  const auto choice = compiler_to_install(CompilerChoice::parse(options.name), "");
  const auto [compiler, installed] = with_status_line("Installing " + options.name, [&](StatusLine& status) {
    return install_compiler(choice, [&](std::string_view text) { status.say(text); });
  });
  if (options.json) {
    std::cout << dump_json({{"installed", installed}, {"compiler", compiler}}, 2) << '\n';
  } else {
    std::cout << formatted("{} is {}\n", describe(compiler), installed ? "installed" : "there already");
  }
  return 0;
}

int list_compilers(const CompilerOptions& options) {
  const auto compilers = CompilerFinder().find();
  if (options.json) {
    std::cout << dump_json({{"compilers", compilers}}, 2) << '\n';
  } else {
    for (const auto& compiler : compilers) std::cout << describe(compiler) << '\n';
  }
  return 0;
}

}  // namespace

void add_compiler_command(const CommandLine& root) {
  const auto options = std::make_shared<CompilerOptions>();
  const auto compiler = root.subcommand("compiler", "List and install host compilers");
  const auto install = compiler.subcommand("install", "Install GCC or Clang from conda-forge, without root");
  install.option("NAME", options->name, "Such as gcc-13 or clang-19", CommandLine::Presence::required);
  install.flag("--json", options->json, "Print the compiler as JSON");
  install.on_run([options] { return install_named_compiler(*options); });
  const auto list = compiler.subcommand("list", "List this host's compilers, with the usual one first");
  list.flag("--json", options->json, "Print the compilers as JSON");
  list.on_run([options] { return list_compilers(*options); });
}

}  // namespace archgrid
