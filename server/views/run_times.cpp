#include "server/views/run_times.hpp"

#include <algorithm>
#include <map>

#include "core/base/json.hpp"
#include "server/base/refusal.hpp"
#include "server/store/attempts.hpp"
#include "server/store/reports.hpp"
#include "server/store/runs.hpp"

namespace archgrid {

ARCHGRID_OUTPUT_JSON(TimeSpan, start_ms, end_ms)
ARCHGRID_OUTPUT_JSON(BusyTime, total_ms, spans)
ARCHGRID_OUTPUT_JSON(HostTime, host, end_ms, queue_ms, build, card, tests_without_card)
ARCHGRID_OUTPUT_JSON(RunTimes, hosts)

namespace {

/// Spans must come in the order of their starts.
void add_span(BusyTime& busy, TimeSpan span) {
  if (busy.spans.empty() || busy.spans.back().end_ms < span.start_ms)
    busy.spans.push_back({span.start_ms, span.start_ms});
  auto& last = busy.spans.back();
  if (span.end_ms <= last.end_ms) return;
  busy.total_ms += span.end_ms - last.end_ms;
  last.end_ms = span.end_ms;
}

BusyTime& kind_of_work(HostTime& time, const AttemptTime& attempt) {
  if (attempt.phase == Phase::build) return time.build;
  return attempt.has_card ? time.card : time.tests_without_card;
}

}  // namespace

RunTimes run_times(Connection& connection, std::int64_t run_id) {
  const auto run = found(find_run(connection, run_id), "run", run_id);
  if (is_report(connection, run_id)) return {};  // it ran before the server heard of it
  std::map<std::string, HostTime> by_host;
  for (const auto& attempt : attempt_times(connection, run_id)) {
    // The clock may have been set back.
    const auto start_ms = std::max<std::int64_t>(0, attempt.started_at_ms - run.created_at_ms);
    const auto end_ms = std::max(start_ms, attempt.finished_at_ms - run.created_at_ms);
    auto& time = by_host[attempt.host];
    time.host = attempt.host;
    time.queue_ms += std::max<std::int64_t>(0, start_ms - time.end_ms);
    time.end_ms = std::max(time.end_ms, end_ms);
    add_span(kind_of_work(time, attempt), {start_ms, end_ms});
  }
  RunTimes times;
  for (auto& entry : by_host) times.hosts.push_back(std::move(entry.second));
  return times;
}

}  // namespace archgrid
