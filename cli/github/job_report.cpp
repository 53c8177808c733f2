#include "cli/github/job_report.hpp"

#include <fstream>

#include "agent/inventory/host_environment.hpp"
#include "cli/github/annotations.hpp"
#include "cli/interruption.hpp"
#include "core/base/console.hpp"
#include "core/base/json.hpp"
#include "core/base/log.hpp"
#include "core/display/run_markdown.hpp"

namespace archgrid {
namespace {

/// GitHub drops a larger summary whole.
constexpr std::size_t max_summary_bytes = (1 << 20) - 1;

void append_to(const char* variable, const std::string& text) {
  const auto path = environment_value(variable);
  if (!path.empty() && !(std::ofstream(path, std::ios::app) << text << std::flush))
    log_warning(formatted("cannot write to {}", variable));
}

std::vector<std::int64_t> newly_broken_cells(const Run& run, ApiClient& api) {
  std::vector<std::int64_t> ids;
  for (const auto& change :
       required_field<Json>(parse_json(api.get(formatted("runs/{}/changes", run.id))), "changes")) {
    if (change.at("kind") == "broken") ids.push_back(change.at("after").at("id"));
  }
  return ids;
}

}  // namespace

void report_start_to_job(const Run& run, const std::string& pages) {
  if (is_in_github_actions())
    append_to("GITHUB_OUTPUT",
              formatted("run-id={}\nurl={}\n", run.id, pages.empty() ? "" : formatted("{}/runs/{}", pages, run.id)));
}

void report_end_to_job(const Run& run, const ServerAccess& server, const std::string& pages, std::ostream& console) {
  if (!is_in_github_actions()) return;
  if (run.verdict) append_to("GITHUB_OUTPUT", formatted("verdict={}\n", name_of(*run.verdict)));

  std::error_code absent;
  const auto used_bytes = fs::file_size(environment_value("GITHUB_STEP_SUMMARY"), absent);
  RunMarkdownOptions options{
      .server_url = pages,
      .max_bytes = max_summary_bytes - std::min<std::size_t>(absent ? 0 : used_bytes, max_summary_bytes)};
  try {
    ApiClient api(server, std::chrono::seconds(30), interruption());
    options.newly_broken_cells = newly_broken_cells(run, api);
    console << annotations_of(run, api) << std::flush;
  } catch (const std::runtime_error& error) {
    // The verdict stands without them.
    if (!interruption().stop_requested()) log_warning(formatted("cannot get the run's details: {}", error.what()));
  }
  append_to("GITHUB_STEP_SUMMARY", run_markdown(run, options));
}

}  // namespace archgrid
