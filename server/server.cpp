#include "server/server.hpp"

#include "core/base/format.hpp"
#include "core/base/log.hpp"
#include "server/bisection/bisector.hpp"
#include "server/github/outbox.hpp"
#include "server/github/watcher.hpp"
#include "server/notices/bisection_news.hpp"
#include "server/notices/host_watch.hpp"
#include "server/notices/notice_outbox.hpp"
#include "server/notices/run_review.hpp"
#include "server/notices/troubles.hpp"
#include "server/routes/view_cache.hpp"
#include "server/scheduling/queue.hpp"
#include "server/scheduling/runs.hpp"
#include "server/store/notices.hpp"
#include "server/store/retention.hpp"
#include "server/store/runs.hpp"
#include "server/transport/transport.hpp"

namespace archgrid {

namespace {

Descriptor take_data_folder(const fs::path& data) {
  make_private_folder(data);
  auto lock = try_lock_file(data / "server.lock");
  if (!lock) throw DataFolderInUse(formatted("another archgrid server or run is using {}", data.string()));
  check_database(data);
  return std::move(*lock);
}

void apply_retention(const std::stop_token& stop, Context& context) {
  const auto remove_all = [&](bool (*remove_some)(Connection&, std::int64_t), std::int64_t days) {
    const auto before_ms = unix_time_ms() - Milliseconds(std::chrono::days(days)).count();
    for (bool has_more = days > 0; has_more && !stop.stop_requested();)
      has_more = context.database.write([&](Connection& connection) { return remove_some(connection, before_ms); });
  };
  remove_all(remove_some_old_runs, context.settings.keep_runs_days);
  remove_all(remove_old_notices, context.settings.keep_runs_days);
  remove_all(remove_some_old_logs, context.settings.keep_logs_days);
}

/// Does a chore now, and again after each pause. A failure is logged.
std::jthread repeat(const char* name, Milliseconds pause, std::function<void(const std::stop_token&)> chore) {
  return std::jthread([name, pause, chore = std::move(chore)](const std::stop_token& stop) {
    for (bool goes_on = true; goes_on; goes_on = sleep_for(pause, stop)) {
      try {
        chore(stop);
      } catch (const std::exception& error) {
        log_warning(formatted("cannot {}: {}", name, error.what()));
      }
    }
  });
}

}  // namespace

Server::Server(const ServerSettings& settings)
    : folder_lock_(take_data_folder(settings.data)), context_(std::make_unique<Context>(settings)) {
  // A local run cannot outlive its process.
  for (const auto run_id : context_->database.read(unfinished_local_runs)) cancel_run(context_->scheduler, run_id);
  views_ = std::make_unique<ViewCache>(*context_);
  transport_ = std::make_unique<Transport>(*context_, *views_);
  chores_.push_back(repeat("review the queue", std::min<Milliseconds>(settings.lease / 4, std::chrono::seconds(1)),
                           [this](const std::stop_token& /*stop*/) { sweep(context_->scheduler); }));
  if (!settings.github.rules.empty()) {
    chores_.push_back(repeat("report to GitHub", Milliseconds(250), [this](const std::stop_token& stop) {
      send_due_statuses({context_->settings, context_->database}, stop);
    }));
    chores_.push_back(
        repeat("follow repositories", Milliseconds(500),
               [watcher = Watcher(context_->scheduler)](const std::stop_token& stop) mutable { watcher.look(stop); }));
  }
  if (!settings.is_local()) start_telling();
  chores_.push_back(repeat("remove old outputs", settings.lease / 4,
                           [this](const std::stop_token& /*stop*/) { expire_outputs(context_->scheduler); }));
  chores_.push_back(repeat("remove old builds", settings.lease / 4,
                           [this](const std::stop_token& /*stop*/) { expire_artifacts(context_->scheduler); }));
  chores_.push_back(repeat("remove old results", std::chrono::hours(1),
                           [this](const std::stop_token& stop) { apply_retention(stop, *context_); }));
}

void Server::start_telling() {
  auto& scheduler = context_->scheduler;
  context_->database.write(
      [&](Connection& connection) { forget_troubles_of_removed_rules(connection, scheduler.settings); });
  chores_.push_back(repeat("bisect", Milliseconds(100),
                           [&scheduler](const std::stop_token& /*stop*/) { advance_bisections(scheduler); }));
  chores_.push_back(repeat("look for news", Milliseconds(200), [&scheduler](const std::stop_token& /*stop*/) {
    review_runs(scheduler);
    tell_bisections(scheduler.database);
  }));
  chores_.push_back(repeat("watch the hosts", std::chrono::seconds(1),
                           [watch = HostWatch(scheduler)](const std::stop_token& /*stop*/) mutable { watch.look(); }));
  const NoticeOutbox outbox(scheduler.settings, context_->database, scheduler.settings.outside_url(url()));
  chores_.push_back(
      repeat("send notices", Milliseconds(200), [outbox](const std::stop_token& stop) { outbox.send_due(stop); }));
}

Server::~Server() = default;

std::string Server::url() const { return transport_->url(); }
const std::string& Server::process_token() const { return context_->authenticator.process_token(); }

}  // namespace archgrid
