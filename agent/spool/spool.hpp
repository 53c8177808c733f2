#pragma once

#include <list>
#include <thread>

#include "agent/base/settings.hpp"
#include "agent/spool/spool_entry.hpp"

namespace archgrid {

inline fs::path spool_folder(const AgentSettings& settings) { return fs::absolute(settings.data) / "spool"; }

/// False of what a kill has left of an entry that was being made or discarded.
bool is_spool_entry(const fs::path& folder);

/// The entries in an agent's data folder, each with a thread that keeps its lease and one that delivers it.
/// For one thread.
class Spool {
 public:
  /// Starts to deliver what an earlier agent left. If it `resumes`, cells that were under way are left unfinished.
  Spool(const AgentSettings& settings, bool resumes);

  std::vector<std::shared_ptr<SpoolEntry>> unfinished() const;

  std::shared_ptr<SpoolEntry> add(const Assignment& assignment);

  /// The cells that are under way or undelivered.
  std::vector<std::int64_t> cell_ids();

  /// Gives the entries whose work is over that long to reach the server. False if any has not.
  bool await_deliveries(Milliseconds patience, const std::stop_token& stop);

 private:
  struct Delivery {
    std::shared_ptr<SpoolEntry> entry;
    std::jthread heartbeat;
    std::jthread uploader;
  };

  void start(const std::shared_ptr<SpoolEntry>& entry);

  const AgentSettings& settings_;
  fs::path folder_;
  std::int64_t last_number_ = 0;
  std::list<Delivery> deliveries_;
};

}  // namespace archgrid
