#include <iostream>

#include "agent/reuse/cached_compile.hpp"
#include "cli/commands/commands.hpp"

namespace archgrid {
namespace {

struct CompileOptions {
  std::string cache;
  std::string library_path;
};

/// The compiler's words come on standard input, each ended by a null byte, so that none is taken for an option.
int compile(const CompileOptions& options) {
  Strings argv;
  for (std::string word; std::getline(std::cin, word, '\0');) argv.push_back(word);
  auto environment = inherited_environment();
  environment.erase("LD_LIBRARY_PATH");
  if (!options.library_path.empty()) environment["LD_LIBRARY_PATH"] = options.library_path;
  const auto warnings = compile_through_cache(decode<ObjectCache>(options.cache), argv, environment);
  std::cout << warnings.value_or("");
  return warnings ? 0 : 1;
}

}  // namespace

void add_compile_command(const CommandLine& root) {
  const auto options = std::make_shared<CompileOptions>();
  const auto command = root.hidden_subcommand("compile");
  command.option("--cache", options->cache, "The cache, in JSON", CommandLine::Presence::required);
  command.option("--library-path", options->library_path, "The compiler's LD_LIBRARY_PATH");
  command.on_run([options] { return compile(*options); });
}

}  // namespace archgrid
