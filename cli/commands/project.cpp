#include <iostream>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/listing.hpp"
#include "core/base/json.hpp"
#include "core/model/run.hpp"

namespace archgrid {
namespace {

void add_privacy(const CommandLine& command, bool is_private) {
  struct Options : ServerOrDataOptions {
    std::int64_t id = 0;
  };
  const auto options = std::make_shared<Options>();
  command.option("id", options->id, "From 'project list'", CommandLine::Presence::required);
  options->add_to(command);
  command.on_run([options, is_private] {
    options->require_either();
    options->call("POST", formatted("projects/{}/privacy", options->id), dump_json({{"is_private", is_private}}));
    std::cerr << formatted("Project {} is {}.\n", options->id, is_private ? "private" : "public");
    return 0;
  });
}

}  // namespace

void add_project_command(const CommandLine& root) {
  const auto command = root.subcommand("project", "List a server's projects, and choose who may read them");
  make_listing(command.subcommand("list", "List the projects"), "projects?limit=10000", "projects",
               {"id", "repository", "name", "readers", "file"}, [](const Json& item) -> Strings {
                 const auto project = item.get<Project>();
                 return {std::to_string(project.id), project.repository, project.name,
                         project.is_private ? "private" : "public", project.matrix_path};
               });
  add_privacy(command.subcommand("public", "Let anyone read a project's pages, badges and logs"), false);
  add_privacy(command.subcommand("private", "Let only tokens read a project"), true);
}

}  // namespace archgrid
