#include "agent/toolkits/conda_prefix.hpp"

#include "agent/inventory/toolkit_places.hpp"
#include "agent/toolkits/micromamba.hpp"
#include "core/base/format.hpp"
#include "core/base/waiting.hpp"

namespace archgrid {

Descriptor wait_for_turn(const OutputSink& progress) {
  fs::create_directories(own_toolkits_folder());
  for (bool is_first_try = true;; is_first_try = false) {
    if (auto lock = try_lock_file(own_toolkits_folder() / ".lock")) return std::move(*lock);
    if (is_first_try) progress("Waiting for another toolkit install to finish\n");
    sleep_for(Milliseconds(200), {});
  }
}

fs::path download_cache() { return own_toolkits_folder() / ".downloads"; }

ProcessOutcome run_micromamba(const char* action, const Strings& packages, const fs::path& root,
                              const OutputSink& progress) {
  // Soft links would point into the cache, which is removed afterwards.
  Command command{
      .argv = {obtain_micromamba(progress), action, "--yes", "--prefix", root, "--root-prefix", download_cache(),
               "--no-allow-softlinks", "--no-always-softlink", "-c", "conda-forge", "--override-channels"},
      .timeout = std::chrono::hours(3)};
  command.argv.insert(command.argv.end(), packages.begin(), packages.end());
  std::string output;
  const auto outcome = run_process(command, [&](std::string_view text) { output += text; });
  if (!outcome.succeeded()) progress(output);
  return outcome;
}

void create_prefix(const std::string& title, const Strings& packages, const fs::path& root,
                   const OutputSink& progress) {
  progress(formatted("Installing {} from conda-forge into {}\n", title, root.string()));
  fs::remove_all(root);
  if (const auto outcome = run_micromamba("create", packages, root, progress); !outcome.succeeded()) {
    throw std::runtime_error(formatted("{} is not installed: micromamba {}", title, outcome.describe()));
  }
}

}  // namespace archgrid
