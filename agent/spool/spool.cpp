#include "agent/spool/spool.hpp"

#include "agent/inventory/host_environment.hpp"
#include "agent/spool/heartbeat.hpp"
#include "agent/spool/uploader.hpp"
#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "core/base/linked_stop.hpp"
#include "core/base/log.hpp"

namespace archgrid {
namespace {

/// Runs `send` until it returns, the entry ends, or the server refuses it.
std::jthread keep_sending(const std::shared_ptr<SpoolEntry>& entry, std::function<void(const std::stop_token&)> send) {
  return std::jthread([entry, send = std::move(send)](const std::stop_token& own_stop) {
    const LinkedStop stop{own_stop, entry->ended()};
    const auto cell_id = entry->assignment().cell_id;
    while (!stop.is_requested()) {
      try {
        send(stop.token());
      } catch (const ApiRefusal& refusal) {
        if (!entry->has_last_result() || refusal.status() != 410)
          log_info(formatted("cell {}: {}", cell_id, refusal.what()));
        // A mistyped token must not cost a result.
        refusal.status() == 401 ? entry->set_aside() : entry->discard();
      } catch (const std::exception& error) {
        if (!stop.is_requested()) log_warning(formatted("cell {}: {}; trying again", cell_id, error.what()));
        sleep_for(std::chrono::seconds(5), stop.token());
      }
    }
  });
}

}  // namespace

// Weak, so that the chaos test can link an archgrid without it.
[[gnu::weak]] bool is_spool_entry(const fs::path& folder) { return fs::exists(folder / "assignment.json"); }

Spool::Spool(const AgentSettings& settings, bool resumes) : settings_(settings), folder_(spool_folder(settings)) {
  const AttemptResult interruption{
      Outcome{CellState::error, formatted("the agent on {} died, or its host restarted", settings.name)}};
  for (const auto& folder : paths_matching(folder_, "[0-9]*")) {
    last_number_ = std::max(last_number_, parse_integer(folder.filename().string()).value_or(0));
    try {
      if (is_spool_entry(folder)) {
        start(SpoolEntry::recover(folder, interruption, resumes));
      } else {
        remove_folder(folder);
      }
    } catch (const InputError& error) {
      log_warning(formatted("{} is damaged, and is not delivered: {}", folder.string(), error.what()));
    }
  }
}

std::shared_ptr<SpoolEntry> Spool::add(const Assignment& assignment) {
  auto entry = SpoolEntry::create(folder_ / formatted("{:010}", ++last_number_), assignment);
  start(entry);
  return entry;
}

void Spool::start(const std::shared_ptr<SpoolEntry>& entry) {
  auto& delivery = deliveries_.emplace_back(Delivery{entry});
  const auto& server = settings_.server;
  delivery.heartbeat = keep_sending(
      entry, [&server, entry](const std::stop_token& stop) { send_heartbeats(server, entry->assignment(), stop); });
  delivery.uploader = keep_sending(entry, [&server, entry](const std::stop_token& stop) {
    deliver(server, *entry, stop);
    entry->discard();
  });
}

std::vector<std::shared_ptr<SpoolEntry>> Spool::unfinished() const {
  std::vector<std::shared_ptr<SpoolEntry>> entries;
  for (const auto& delivery : deliveries_) {
    if (!delivery.entry->has_last_result()) entries.push_back(delivery.entry);
  }
  return entries;
}

std::vector<std::int64_t> Spool::cell_ids() {
  deliveries_.remove_if([](const Delivery& delivery) { return delivery.entry->ended().stop_requested(); });
  std::vector<std::int64_t> ids;
  for (const auto& delivery : deliveries_) ids.push_back(delivery.entry->assignment().cell_id);
  return ids;
}

bool Spool::await_deliveries(Milliseconds patience, const std::stop_token& stop) {
  const auto deadline = SteadyClock::now() + patience;
  return std::ranges::all_of(deliveries_, [&](const Delivery& delivery) {
    if (!delivery.entry->has_last_result()) return true;
    const auto ended = delivery.entry->ended();
    sleep_for(std::chrono::duration_cast<Milliseconds>(deadline - SteadyClock::now()), LinkedStop{stop, ended}.token());
    return ended.stop_requested();
  });
}

}  // namespace archgrid
