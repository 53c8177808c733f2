#include "cli/follow_run.hpp"

#include <iostream>

#include "cli/github/job_report.hpp"
#include "cli/interruption.hpp"
#include "cli/options.hpp"
#include "cli/output/progress.hpp"
#include "cli/output/run_text.hpp"
#include "core/base/console.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

constexpr auto patience_at_first_in_job = std::chrono::minutes(5);
constexpr auto patience_when_interrupted = std::chrono::seconds(3);

Run cancel(const ServerAccess& server, const Run& run) {
  return decode<Run>(ApiClient(server, patience_when_interrupted).post(formatted("runs/{}/cancel", run.id)));
}

Run start(const ServerAccess& server, const std::string& path, const std::string& body) {
  try {
    const Milliseconds patience =
        is_in_github_actions() ? Milliseconds(patience_at_first_in_job) : patience_for(Outage::brief);
    return decode<Run>(ApiClient(server, patience, interruption()).post(path, body));
  } catch (const NetworkError&) {
    if (!interruption().stop_requested()) throw;
  }
  // The request may have arrived, and only its answer tells which run to cancel.
  const auto run = decode<Run>(ApiClient(server, Milliseconds(0)).post(path, body));
  return cancel(server, run);
}

/// Nothing if the server no longer has the run. After a restore, its id may be another's.
std::optional<Run> fetch_again(ApiClient& api, const Run& run, const std::string& query = {}) {
  try {
    auto found = decode<Run>(api.get(formatted("runs/{}{}", run.id, query)));
    if (found.created_at_ms == run.created_at_ms && encode(found.source) == encode(run.source)) return found;
  } catch (const ApiRefusal& refusal) {
    if (refusal.status() != 404) throw;
  }
  return std::nullopt;
}

/// Nothing if the server has lost the run.
std::optional<Run> follow(const ServerAccess& server, std::optional<Run> run, LogDetail detail) {
  const auto stop = interruption();
  ApiClient api(server, patience_for(Outage::restart), stop);
  Progress progress([&api](const std::string& path) { return api.get(path); }, detail);
  try {
    for (progress.show(*run); !run->verdict; progress.show(*run)) {
      run->cells = std::vector<Cell>();  // so that a large run is not held twice
      run = fetch_again(api, *run,
                        formatted("?after_revision={}&wait_ms={}", run->revision, progress.interval().count()));
      if (!run) return std::nullopt;
      // A large run changes faster than it can be fetched.
      if (!run->verdict) sleep_for(Milliseconds(run->cells.size() / 10), stop);
    }
    return run;
  } catch (const NetworkError&) {
    if (!stop.stop_requested()) throw;
  }
  if (run->verdict) return run;  // only its last log was cut short
  ApiClient last_try(server, patience_when_interrupted);
  if (!fetch_again(last_try, *run)) return std::nullopt;
  return cancel(server, *run);
}

Run start_and_follow(const ServerAccess& server, const std::string& path, const std::string& body,
                     const std::string& pages, const FollowOptions& options) {
  const auto detail = options.verbose ? LogDetail::every_line : LogDetail::last_line;
  while (true) {
    auto run = start(server, path, body);
    std::cerr << formatted("Run {}, {}{}\n", run.id, counted(std::ssize(run.cells), "cell"),
                           pages.empty() ? "" : formatted(": {}/runs/{}", pages, run.id));
    report_start_to_job(run, pages);
    if (options.no_wait) return run;
    const auto id = run.id;
    if (auto ended = follow(server, std::move(run), detail)) return std::move(*ended);
    const auto loss = formatted("the server has lost run {}, as after a restore", id);
    // A rerun names its run by an id, which may now be another's too.
    if (path != "runs" || interruption().stop_requested()) throw std::runtime_error(loss);
    std::cerr << loss << "; starting it again\n";
  }
}

}  // namespace

void FollowOptions::add_json_flag(const CommandLine& command) { command.flag("--json", json, "Print the run as JSON"); }

void FollowOptions::add_no_wait_flag(const CommandLine& command) {
  command.flag("--no-wait", no_wait, "Start the run, and do not wait for its end");
}

void FollowOptions::add_verbose_flag(const CommandLine& command) {
  command.flag("--verbose", verbose, "Print the cells' logs as they grow, on standard error");
}

int post_and_follow_run(const ServerAccess& server, const std::string& path, const std::string& body,
                        const FollowOptions& options) {
  const auto pages = options.has_pages ? server.url : "";
  const auto run = start_and_follow(server, path, body, pages, options);
  std::cout << (options.json
                    ? json_for_console(encode(run)) + "\n"
                    : for_console(run_text(run, pages, options.is_kept ? std::optional(options.data) : std::nullopt)))
            << std::flush;
  report_end_to_job(run, server, pages, options.json ? std::cerr : std::cout);
  if (options.on_printed) options.on_printed(run);
  return options.no_wait ? 0 : exit_code_of(run.verdict.value_or(Verdict::incomplete));
}

}  // namespace archgrid
