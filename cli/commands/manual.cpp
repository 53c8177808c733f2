#include <memory>

#include <re2/re2.h>

#include "cli/commands/commands.hpp"
#include "core/base/files.hpp"
#include "core/base/format.hpp"
#include "core/base/release.hpp"

namespace archgrid {
namespace {

std::string as_roff(std::string text) {
  static const RE2 special(R"([\\-])");
  RE2::GlobalReplace(&text, special, R"(\\\0)");
  return "\\&" + text;
}

/// `words` is the command as typed, such as {"archgrid", "token", "create"}.
void write_pages(const CommandOutline& command, Strings words, const fs::path& folder) {
  words.push_back(command.name);
  const auto name = join(words, "-");
  std::string synopsis = command.subcommands.empty() ? "" : " COMMAND";
  std::string options;
  for (const auto& option : command.options) {
    const bool is_positional = !option.name.starts_with('-');
    const auto usage = is_positional ? uppercase(option.name) : std::string(trim(option.name + " " + option.value));
    if (option.is_required || is_positional) synopsis += option.is_required ? " " + usage : " [" + usage + "]";
    // A default in the home folder would be that of whoever built the package.
    const bool shows_default =
        !option.default_value.empty() && !option.default_value.starts_with(user_data_folder().string());
    options +=
        formatted(".TP\n.B {}\n{}\n", as_roff(usage),
                  as_roff(option.description + (shows_default ? " (default: " + option.default_value + ")" : "")));
  }
  auto page = formatted(".TH {} 1 \"\" \"archgrid {}\"\n.SH NAME\n{} \\- {}\n.SH SYNOPSIS\n.B {}\n{}\n.SH OPTIONS\n{}",
                        uppercase(name), release_version(), name, as_roff(command.description),
                        as_roff(join(words, " ")), as_roff("[OPTIONS]" + synopsis), options);
  if (!command.subcommands.empty()) page += ".SH COMMANDS\n";
  for (const auto& subcommand : command.subcommands) {
    page += formatted(".TP\n.BR {} (1)\n{}\n", as_roff(name + "-" + subcommand.name), as_roff(subcommand.description));
    write_pages(subcommand, words, folder);
  }
  if (!command.examples.empty()) {
    page += ".SH EXAMPLES\n.nf\n";
    for (const auto& line : split(command.examples, "\n")) page += as_roff(std::string(trim(line))) + "\n";
    page += ".fi\n";
  }
  page +=
      ".SH EXIT STATUS\n0 on success, 1 if the tested code is at fault, 2 for bad input, and 3 if something could not "
      "be tried.\n"
      ".SH SEE ALSO\nThe full manual is in share/doc/archgrid, below the folder that archgrid is installed in.\n";
  write_file(folder / (name + ".1"), page);
}

}  // namespace

void add_manual_command(const CommandLine& root) {
  const auto folder = std::make_shared<std::string>();
  const auto command = root.hidden_subcommand("write-man-pages");
  command.path_option("folder", *folder, "Where to put them", CommandLine::Presence::required);
  command.on_run([root, folder] {
    write_pages(root.outline(), {}, *folder);
    return 0;
  });
}

}  // namespace archgrid
