#include <iostream>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/options.hpp"
#include "server/export/static_site.hpp"

namespace archgrid {
namespace {

struct ExportOptions {
  std::string site;
  std::string data = local_data_folder();
};

int export_site(const ExportOptions& options) {
  const auto file_count = export_static_site(options.data, options.site);
  std::cout << "Wrote " << file_count << " files. The site starts at "
            << (fs::path(options.site) / "index.html").string() << '\n';
  return 0;
}

}  // namespace

void add_export_command(const CommandLine& root) {
  const auto options = std::make_shared<ExportOptions>();
  const auto command =
      root.subcommand("export", "Write the public projects' current results as a static site, as for GitHub Pages");
  command.option("folder", options->site, "A new folder, or an earlier export", CommandLine::Presence::required);
  command.option("--data", options->data, "The data folder of a server, or of local runs");
  command.on_run([options] { return export_site(*options); });
}

}  // namespace archgrid
