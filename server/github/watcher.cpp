#include "server/github/watcher.hpp"

#include "core/base/digest.hpp"
#include "core/base/json.hpp"
#include "core/base/log.hpp"
#include "server/github/remote.hpp"
#include "server/notices/troubles.hpp"
#include "server/scheduling/queue.hpp"
#include "server/scheduling/runs.hpp"
#include "server/store/notes.hpp"

namespace archgrid {
namespace {

/// GitHub sends no webhook for a push of more than three tags, and does not repeat a delivery that fails.
constexpr Milliseconds poll_beside_webhooks = std::chrono::minutes(10);

std::string note_key(const char* topic, const RepositoryRule& rule) { return formatted("{} {}", topic, rule.key()); }

bool is_watched(const RepositoryRule& rule, const RemoteRefs& refs, const std::string& ref) {
  const auto matches = [&](const Strings& patterns, const char* prefix) {
    return std::ranges::any_of(patterns,
                               [&](const std::string& pattern) { return matches_glob(prefix + pattern, ref); });
  };
  return (rule.branches.empty() && ref == refs.default_branch) || matches(rule.branches, "refs/heads/") ||
         matches(rule.tags, "refs/tags/");
}

}  // namespace

void Watcher::look(const std::stop_token& stop) {
  for (const auto& rule : scheduler_.settings.github.rules) {
    auto& timing = timings_[rule.key()];
    if (SteadyClock::now() < timing.next_try) continue;
    try {
      follow(rule, timing, stop);
    } catch (const std::exception& error) {
      if (stop.stop_requested()) return;
      note_failure(rule, timing, error.what());
    }
  }
}

void Watcher::follow(const RepositoryRule& rule, Timing& timing, const std::stop_token& stop) {
  if (rule.poll || rule.webhook) follow_pushes(rule, timing, stop);
  if (rule.schedule) follow_schedule(rule, *rule.schedule, stop);
  if (rule.on_host_change) follow_hosts(rule, stop);
  if (timing.may_have_trouble)
    scheduler_.database.write([&](Connection& connection) { end_unreadable_repository(connection, rule); });
  timing.may_have_trouble = false;
  timing.failing_since.reset();
  timing.retry_delay = Timing().retry_delay;
}

void Watcher::note_failure(const RepositoryRule& rule, Timing& timing, const std::string& problem) {
  log_warning(formatted("cannot follow {}: {}", rule.url, problem));
  const auto now = SteadyClock::now();
  timing.next_try = now + timing.retry_delay;
  timing.retry_delay = std::min<Milliseconds>(2 * timing.retry_delay, std::chrono::minutes(5));
  if (!timing.failing_since) timing.failing_since = now;
  // A poll that fails for a moment loses nothing.
  const auto patience = is_schedule_due(rule) ? Milliseconds(2000) : scheduler_.settings.card_wait;
  if (now - *timing.failing_since < patience) return;
  timing.may_have_trouble = true;
  scheduler_.database.write([&](Connection& connection) { raise_unreadable_repository(connection, rule, problem); });
}

bool Watcher::is_schedule_due(const RepositoryRule& rule) {
  return rule.schedule &&
         parse_integer(note("schedule", rule).value_or("")) < rule.schedule->latest_moment_ms(unix_time_ms());
}

void Watcher::ask_for_poll(Connection& connection, const RepositoryRule& rule) {
  save_note(connection, note_key("poll", rule), random_hex(8));
}

void Watcher::follow_pushes(const RepositoryRule& rule, Timing& timing, const std::stop_token& stop) {
  // The first look after a start makes up for the deliveries that were missed.
  const auto poll_request = note("poll", rule).value_or("");
  if (timing.poll_request == poll_request && SteadyClock::now() < timing.next_poll) return;

  const auto refs = list_remote_refs(scheduler_.settings.github, rule, stop);
  const auto earlier_text = note("refs", rule);
  // By ref: its commit, and how often it has moved, which makes each move's request its own.
  using Seen = std::map<std::string, std::pair<std::string, std::int64_t>>;
  auto earlier = parse_json(earlier_text.value_or("{}")).get<Seen>();
  Seen seen;
  for (const auto& [ref, commit] : refs.commits) {
    if (!is_watched(rule, refs, ref)) continue;
    seen[ref] = earlier[ref];
    if (seen[ref].first == commit) continue;
    seen[ref] = {commit, seen[ref].second + 1};
    // A repository's past is not replayed when it is first seen.
    if (earlier_text || ref == refs.default_branch)
      run(rule, ref, commit, formatted("push {}", seen[ref].second), true, stop);
  }
  for (const auto& entry : earlier) {
    if (seen.contains(entry.first)) continue;
    scheduler_.database.write([&](Connection& connection) { forget_bad_matrix(connection, rule, entry.first); });
  }
  if (const auto text = dump_json(seen); text != earlier_text) save("refs", rule, text);
  timing.poll_request = poll_request;
  timing.next_poll = SteadyClock::now() + rule.poll.value_or(poll_beside_webhooks);
}

void Watcher::follow_schedule(const RepositoryRule& rule, const Schedule& schedule, const std::stop_token& stop) {
  const auto moment = schedule.latest_moment_ms(unix_time_ms());
  const auto last = parse_integer(note("schedule", rule).value_or(""));
  if (last >= moment) return;
  if (last) run_default_branch(rule, formatted("schedule {}", moment), stop);
  save("schedule", rule, std::to_string(moment));
}

void Watcher::follow_hosts(const RepositoryRule& rule, const std::stop_token& stop) {
  // Only what was never seen counts, so a driver that comes and goes starts one run.
  const auto earlier = note("hosts", rule);
  auto known = parse_json(earlier.value_or("[]")).get<std::set<std::string>>();
  for (const auto& host :
       scheduler_.database.read([&](Connection& connection) { return known_hosts(scheduler_, connection); })) {
    const auto& inventory = host.inventory;
    if (!is_repository_allowed(rule.url, inventory.allowed_repositories)) continue;
    if (!inventory.driver.version.empty()) known.insert(formatted("{}/driver {}", host.name, inventory.driver.version));
    for (const auto& toolkit : inventory.toolkits) known.insert(formatted("{}/toolkit {}", host.name, toolkit.version));
  }
  const auto text = dump_json(known);
  if (text == earlier) return;
  if (earlier) run_default_branch(rule, "hosts " + text, stop);
  save("hosts", rule, text);
}

void Watcher::run_default_branch(const RepositoryRule& rule, const std::string& occasion, const std::stop_token& stop) {
  const auto refs = list_remote_refs(scheduler_.settings.github, rule, stop);
  if (!refs.commits.contains(refs.default_branch)) throw std::runtime_error("it has no default branch");
  run(rule, refs.default_branch, refs.commits.at(refs.default_branch), occasion, false, stop);
}

void Watcher::run(const RepositoryRule& rule, const std::string& ref, const std::string& commit,
                  const std::string& occasion, bool supersedes, const std::stop_token& stop) {
  try {
    start_run(scheduler_, Caller::with_every_right("the server"),
              {.request_id = sha256_hex(join({rule.key(), ref, commit, occasion}, "\n")),
               .source = Source{SourceKind::commit, rule.url, commit, rule.matrix_path},
               .matrix_text = fetch_matrix_text(scheduler_.settings.github, rule, commit, rule.matrix_path, stop),
               .selection = rule.selection,
               .provenance = Provenance{.ref = ref},
               .supersedes = supersedes,
               .github = GithubJob{.is_routine = !supersedes}},
              rule.key());
    scheduler_.database.write([&](Connection& connection) { end_bad_matrix(connection, rule, ref, commit); });
  } catch (const InputError& error) {
    // Only another commit can mend this.
    log_warning(formatted("cannot run {} of {}: {}", ref, rule.url, error.what()));
    scheduler_.database.write(
        [&](Connection& connection) { raise_bad_matrix(connection, rule, ref, commit, error.what()); });
  }
}

std::optional<std::string> Watcher::note(const char* topic, const RepositoryRule& rule) {
  return scheduler_.database.read([&](Connection& connection) { return find_note(connection, note_key(topic, rule)); });
}

void Watcher::save(const char* topic, const RepositoryRule& rule, const std::string& value) {
  scheduler_.database.write([&](Connection& connection) { save_note(connection, note_key(topic, rule), value); });
}

}  // namespace archgrid
