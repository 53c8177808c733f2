#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/output/status_line.hpp"
#include "server/store/backup.hpp"

namespace archgrid {
namespace {

struct BackupOptions {
  std::string file;
  std::string data;
};

std::shared_ptr<BackupOptions> add_options(const CommandLine& command, const std::string& file_description) {
  auto options = std::make_shared<BackupOptions>();
  command.path_option("file", options->file, file_description, CommandLine::Presence::required);
  command.path_option("--data", options->data, "The server's data folder", CommandLine::Presence::required);
  return options;
}

}  // namespace

void add_backup_command(const CommandLine& root) {
  const auto command = root.subcommand("backup", "Copy all that a server keeps to one file, also while it runs");
  command.on_run([options = add_options(command, "A new file")] {
    StatusLine status("Copying " + options->data);
    back_up(options->data, options->file);
    status.say("Wrote " + options->file + "\n");
    return 0;
  });
}

void add_restore_command(const CommandLine& root) {
  const auto command = root.subcommand("restore", "Check a backup, and put it in a data folder that has no database");
  command.on_run([options = add_options(command, "From 'archgrid backup'")] {
    StatusLine status("Checking and restoring " + options->file);
    restore(options->file, options->data);
    status.say("Restored " + options->data + "\n");
    return 0;
  });
}

}  // namespace archgrid
