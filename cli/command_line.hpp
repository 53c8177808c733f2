#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "core/base/strings.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's own name
class App;
}

namespace archgrid {

/// What manuals and completion need to know of a command.
struct CommandOutline {
  struct Option {
    std::string name;   // "--data", or a positional's
    std::string value;  // its kind; empty for a flag
    std::string description;
    std::string default_value;
    bool is_required = false;
  };

  std::string name;
  std::string description;
  std::string examples;  // lines, as --help ends with them
  std::vector<Option> options;
  std::vector<CommandOutline> subcommands;
};

/// The few features of CLI11 that subcommands use, so that its slow header is compiled once.
/// A name without dashes is positional. Targets must outlive parsing, and their values are the defaults.
class CommandLine {
 public:
  /// Returns the exit code.
  using Action = std::function<int()>;

  enum class Presence : std::uint8_t { optional, required };

  /// The same command, whose further subcommands --help lists under `heading`.
  CommandLine under_heading(std::string heading) const;

  CommandLine subcommand(const std::string& name, const std::string& description) const;

  /// For child processes of archgrid itself; not listed by --help.
  CommandLine hidden_subcommand(const std::string& name) const;

  void option(const std::string& name, std::string& target, const std::string& description,
              Presence presence = Presence::optional) const;
  void option(const std::string& name, std::int64_t& target, const std::string& description,
              Presence presence = Presence::optional) const;                                    // never negative
  void option(const std::string& name, Strings& target, const std::string& description) const;  // repeatable
  void flag(const std::string& name, bool& target, const std::string& description) const;
  /// A flag that may have a word joined to it, as in --rehearse=warn. Alone, it gives `usual_word`.
  void flag_with_word(const std::string& name, const std::string& usual_word,
                      const std::function<void(const std::string&)>& take, const std::string& description) const;

  /// In a config file, these may start with ~/ or from the file's own folder.
  void path_option(const std::string& name, std::string& target, const std::string& description,
                   Presence presence = Presence::optional) const;
  void path_option(const std::string& name, Strings& target, const std::string& description) const;

  /// Adds --config: a YAML file whose keys are this command's options, and which the command line overrules.
  void config_option(std::string& target) const;

  /// Ends --help and the man page. Add examples after any subcommands, which would inherit them.
  void example(const std::string& purpose, const std::string& command) const;

  void on_run(Action action) const;

  /// This command and those below it, without the hidden ones.
  CommandOutline outline() const;

  /// Parses the arguments, runs the chosen action and returns its exit code; 2 for bad usage.
  static int run(int argc, char** argv, const std::function<void(const CommandLine&)>& add_subcommands);

 private:
  CommandLine(CLI::App& app, Action& chosen) : app_(&app), chosen_(&chosen) {}

  CLI::App* app_;
  Action* chosen_;
  std::string heading_ = "Subcommands";
};

}  // namespace archgrid
