#include <iostream>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/options.hpp"
#include "cli/output/status_line.hpp"
#include "server/export/static_site.hpp"

namespace archgrid {
namespace {

struct ExportOptions {
  std::string site;
  ServerOrDataOptions store;
};

int export_site(const ExportOptions& options) {
  const auto& [server, data] = options.store;
  if (!server.url.empty() && !data.empty()) throw InputError("give --server or --data, not both");
  const auto pages = server.url.empty() ? pages_of_folder(data.empty() ? local_data_folder() : fs::path(data))
                                        : pages_of_server(server.access().url, server.access().ca_certificates);
  const auto file_count = with_status_line("Exporting", [&](StatusLine& status) {
    const auto page_at = [&](const std::string& target) {
      status.set("Exporting " + target);
      return pages(target);
    };
    return export_static_site(page_at, options.site);
  });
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
  options->store.add_to(command);
  command.on_run([options] { return export_site(*options); });
}

}  // namespace archgrid
