#include <iostream>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/options.hpp"
#include "core/base/console.hpp"
#include "core/base/format.hpp"
#include "core/carry/bundle_report.hpp"
#include "core/model/run.hpp"

namespace archgrid {
namespace {

struct UploadOptions {
  std::string file;
  std::int64_t run_id = 0;
  ServerOrDataOptions store;
  bool json = false;
};

BundleReport load_report(const std::string& file) {
  const auto text = Bundle::is_bundle(file) ? FileSlice::whole(file).read(0, 100) : read_file(file, max_report_bytes);
  try {
    return parse_report(text);
  } catch (const InputError& error) {
    throw InputError(formatted("{}: {}", file, error.what()));
  }
}

int upload(const UploadOptions& options) {
  options.store.require_either();
  const auto answer = options.store.call("POST", "reports", encode(load_report(options.file)));
  const auto run = decode<Run>(answer);
  const auto& url = options.store.server.url;
  std::cout << (options.json
                    ? json_for_console(answer)
                    : formatted(
                          "It is stored as run {}, contributed: {}.{}", run.id, run.summary,
                          url.empty() ? "" : formatted("\n{}/runs/{}", options.store.server.access().url, run.id)))
            << '\n';
  return 0;
}

int remove_report(const UploadOptions& options) {
  options.store.require_either();
  options.store.call("POST", formatted("runs/{}/remove", options.run_id));
  std::cerr << formatted("Run {} is removed.\n", options.run_id);
  return 0;
}

}  // namespace

void add_upload_commands(const CommandLine& root) {
  const auto options = std::make_shared<UploadOptions>();
  const auto sending = root.subcommand("upload", "Send a bundle's report to a server");
  sending.path_option("file", options->file, "The report", CommandLine::Presence::required);
  options->store.add_to(sending);
  sending.flag("--json", options->json, "Print its run as JSON");
  sending.on_run([options] { return upload(*options); });

  const auto removal = root.subcommand("remove-report", "Remove an uploaded report for good");
  removal.option("run", options->run_id, "The id of its run", CommandLine::Presence::required);
  options->store.add_to(removal);
  removal.on_run([options] { return remove_report(*options); });
}

}  // namespace archgrid
