#include <iostream>
#include <memory>

#include "cli/commands/commands.hpp"

namespace archgrid {
namespace {

/// What may follow the words: commands and options. Nothing, where a value is due.
Strings candidates_after(const CommandOutline& root, const Strings& words) {
  const auto* command = &root;
  for (const auto& word : words) {
    const auto below = std::ranges::find(command->subcommands, word, &CommandOutline::name);
    if (below != command->subcommands.end()) command = &*below;
  }
  Strings candidates;
  for (const auto& subcommand : command->subcommands) candidates.push_back(subcommand.name);
  for (const auto& option : command->options) {
    if (!words.empty() && option.name == words.back() && !option.value.empty()) return {};
    if (option.name.starts_with('-')) candidates.push_back(option.name);
  }
  return candidates;
}

}  // namespace

void add_complete_command(const CommandLine& root) {
  const auto words = std::make_shared<Strings>();
  const auto command = root.hidden_subcommand("complete");
  command.option("words", *words, "After --: those before the cursor");
  command.on_run([root, words] {
    for (const auto& candidate : candidates_after(root.outline(), *words)) std::cout << candidate << '\n';
    return 0;
  });
}

}  // namespace archgrid
