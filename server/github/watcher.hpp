#pragma once

#include <map>
#include <stop_token>

#include "core/base/waiting.hpp"
#include "server/base/repository_rule.hpp"
#include "server/scheduling/scheduler.hpp"

namespace archgrid {

/// Starts runs by the rules of --repositories: for pushes, on a schedule, and when a host has changed. What it has seen
/// is in the database, so a restart neither repeats nor loses a run. For one thread.
class Watcher {
 public:
  explicit Watcher(Scheduler& scheduler) : scheduler_(scheduler) {}

  /// Call about once a second.
  void look(const std::stop_token& stop);

  /// Has the rule's repository listed at the next look, as after a webhook.
  static void ask_for_poll(Connection& connection, const RepositoryRule& rule);

 private:
  struct Timing {
    SteadyClock::time_point next_poll;
    SteadyClock::time_point next_try;  // after a failure
    Milliseconds retry_delay{1000};
    std::optional<SteadyClock::time_point> failing_since;
    bool may_have_trouble = true;             // an earlier server may have left one
    std::optional<std::string> poll_request;  // the last that was served
  };

  void follow(const RepositoryRule& rule, Timing& timing, const std::stop_token& stop);
  void note_failure(const RepositoryRule& rule, Timing& timing, const std::string& problem);
  bool is_schedule_due(const RepositoryRule& rule);
  void follow_pushes(const RepositoryRule& rule, Timing& timing, const std::stop_token& stop);
  void follow_schedule(const RepositoryRule& rule, const Schedule& schedule, const std::stop_token& stop);
  void follow_hosts(const RepositoryRule& rule, const std::stop_token& stop);
  void run_default_branch(const RepositoryRule& rule, const std::string& occasion, const std::stop_token& stop);
  void run(const RepositoryRule& rule, const std::string& ref, const std::string& commit, const std::string& occasion,
           bool supersedes, const std::stop_token& stop);
  std::optional<std::string> note(const char* topic, const RepositoryRule& rule);
  void save(const char* topic, const RepositoryRule& rule, const std::string& value);

  Scheduler& scheduler_;
  std::map<std::string, Timing> timings_;  // by a rule's key
};

}  // namespace archgrid
