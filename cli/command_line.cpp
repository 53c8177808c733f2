#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <limits>

#include "agent/inventory/host_environment.hpp"
#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "core/base/release.hpp"
#include "core/matrix/document.hpp"

namespace archgrid {
namespace {

void check_subcommand_name(CLI::App& app, const std::string& word) {
  if (word.starts_with('-')) return;
  Strings listed;
  for (const auto* subcommand : app.get_subcommands({})) {
    if (subcommand->get_name() == word) return;
    if (!subcommand->get_group().empty()) listed.push_back(subcommand->get_name());
  }
  throw InputError(formatted("unknown command '{}'; {}", word, suggest_word(word, listed)));
}

constexpr auto path_kind = "PATH";
constexpr std::string_view examples_heading = "Examples:\n";

std::string without_heading(const std::string& footer) {
  return footer.empty() ? "" : footer.substr(examples_heading.size());
}

std::string path_from_config(const std::string& path, const fs::path& config) {
  if (path == "~" || path.starts_with("~/")) return environment_value("HOME") + path.substr(1);
  return path.empty() ? path : (fs::absolute(config).parent_path() / path).lexically_normal().string();
}

void apply_setting(CLI::Option& option, const Node& entry, const fs::path& config) {
  if (entry.kind == Node::Kind::nothing || option.count() > 0) return;
  if (option.get_items_expected_max() <= 1) entry.text();
  for (const Node& item : entry.one_or_many())
    option.add_result(option.get_type_name() == path_kind ? path_from_config(item.text(), config) : item.text());
  try {
    if (option.count() > 0) option.run_callback();
  } catch (const CLI::Error&) {
    entry.fail(option.get_items_expected_max() == 0 ? "expected on or off" : "expected a whole number, without a unit");
  }
}

void apply_config(CLI::App& app, const fs::path& config) {
  Strings keys;
  for (const auto* option : app.get_options()) {
    if (!option->get_lnames().empty() && !contains(Strings{"--help", "--config", "--json"}, option->get_name()))
      keys.push_back(option->get_lnames().front());
  }
  try {
    const auto document = parse_document(read_file(config, max_document_bytes));
    for (const auto& entry : document.entries(keys)) apply_setting(*app.get_option("--" + entry.key), entry, config);
  } catch (const DocumentError& error) {
    throw InputError(formatted("{}:{}", config.string(), error.what()));
  }
}

}  // namespace

CommandLine CommandLine::under_heading(std::string heading) const {
  auto same = *this;
  same.heading_ = std::move(heading);
  return same;
}

CommandLine CommandLine::subcommand(const std::string& name, const std::string& description) const {
  app_->require_subcommand(1);
  return {*app_->add_subcommand(name, description)->require_subcommand(0, 0)->group(heading_), *chosen_};
}

CommandLine CommandLine::hidden_subcommand(const std::string& name) const {
  const auto hidden = subcommand(name, "");
  hidden.app_->group("");
  return hidden;
}

void CommandLine::option(const std::string& name, std::string& target, const std::string& description,
                         Presence presence) const {
  app_->add_option(name, target, description)->capture_default_str()->required(presence == Presence::required);
}

void CommandLine::option(const std::string& name, std::int64_t& target, const std::string& description,
                         Presence presence) const {
  auto* added = app_->add_option(name, target, description)->required(presence == Presence::required);
  added->check(CLI::Range(0, std::numeric_limits<int>::max()).description(""));
  if (target != 0) added->capture_default_str();
}

void CommandLine::option(const std::string& name, Strings& target, const std::string& description) const {
  app_->add_option(name, target, description)->allow_extra_args(!name.starts_with('-'));
}

void CommandLine::flag(const std::string& name, bool& target, const std::string& description) const {
  app_->add_flag(name, target, description);
}

void CommandLine::flag_with_word(const std::string& name, const std::string& usual_word,
                                 const std::function<void(const std::string&)>& take,
                                 const std::string& description) const {
  app_->add_flag(formatted("{}{{{}}}", name, usual_word), description)->each([take](const std::string& word) {
    try {
      take(word);
    } catch (const InputError& error) {
      throw CLI::ValidationError(error.what());
    }
  });
}

void CommandLine::path_option(const std::string& name, std::string& target, const std::string& description,
                              Presence presence) const {
  option(name, target, description, presence);
  app_->get_option(name)->type_name(path_kind);
}

void CommandLine::path_option(const std::string& name, Strings& target, const std::string& description) const {
  option(name, target, description);
  app_->get_option(name)->type_name(path_kind);
}

void CommandLine::config_option(std::string& target) const {
  const auto apply = [app = app_, &target](const std::string& file) { apply_config(*app, target = file); };
  app_->add_option_function<std::string>("--config", apply, "A YAML file with any of these options as its keys")
      ->type_name(path_kind);
}

void CommandLine::example(const std::string& purpose, const std::string& command) const {
  app_->footer(
      formatted("{}{}  # {}\n  {}\n", examples_heading, without_heading(app_->get_footer()), purpose, command));
}

CommandOutline CommandLine::outline() const {
  CommandOutline outline{app_->get_name(), app_->get_description(), without_heading(app_->get_footer())};
  for (const auto* option : app_->get_options()) {
    const bool is_flag = option->get_items_expected_max() == 0;
    outline.options.push_back({option->get_name(), is_flag ? "" : option->get_type_name(), option->get_description(),
                               is_flag ? "" : option->get_default_str(), option->get_required()});
  }
  for (auto* subcommand : app_->get_subcommands({})) {
    if (!subcommand->get_group().empty()) outline.subcommands.push_back(CommandLine(*subcommand, *chosen_).outline());
  }
  return outline;
}

void CommandLine::on_run(Action action) const {
  app_->callback([chosen = chosen_, action = std::move(action)] { *chosen = action; });
}

int CommandLine::run(int argc, char** argv, const std::function<void(const CommandLine&)>& add_subcommands) {
  CLI::App app("Tests CUDA software across GPU architectures, toolkits and build options.", "archgrid");
  app.set_version_flag("--version", formatted("archgrid {}", release_version()));
  Action chosen;
  add_subcommands(CommandLine(app, chosen));
  if (argc > 1) check_subcommand_name(app, argv[1]);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return chosen();
}

}  // namespace archgrid
