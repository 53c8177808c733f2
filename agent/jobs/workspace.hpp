#pragma once

#include <memory>

#include "agent/base/settings.hpp"
#include "agent/folders/disk_budget.hpp"
#include "agent/folders/work_folder.hpp"
#include "agent/jobs/checkpoint.hpp"
#include "agent/jobs/job_context.hpp"
#include "agent/jobs/turns.hpp"
#include "agent/phases/phase_order.hpp"
#include "agent/reuse/cache_grant.hpp"
#include "agent/spool/spool_entry.hpp"
#include "core/base/files.hpp"
#include "core/base/linked_stop.hpp"
#include "core/model/artifact.hpp"
#include "core/model/job.hpp"
#include "core/model/outcome.hpp"
#include "process/process.hpp"

namespace archgrid {

/// What a work folder is named after. Objects hold their source's path, so cells share them only if they all see
/// the folder of their project. A build that is tested elsewhere needs a path of its own.
enum class FolderKey : std::uint8_t { project, cell };

/// One job's work folder, with its source and its share of the disk. Every function throws for a fault of the host.
class Workspace {
 public:
  Workspace(JobContext& context, SpoolEntry& entry, Turns::Seat& seat, const std::stop_token& agent_stop);

  /// Whether the cell is prepared. It takes back the folder of an earlier agent that left a checkpoint.
  bool resume();

  void prepare_to_build(FolderKey key);
  /// Leaves it to `receive` to bring the artifact's files.
  void prepare_to_test(const Artifact& artifact);
  /// The result that the tests have if the artifact is lost or damaged.
  std::optional<AttemptResult> receive(const TestJob& job);

  /// Each waits for its turn among the host's cells. `artifact_file` is for another host, or a bundle.
  AttemptResult build(const OutputSink& log, Destination destination, const fs::path& artifact_file = {});
  AttemptResult test(const OutputSink& log, BuiltOn built_on);

  const PreparedCell& cell() const { return state_.cell; }
  const Strings& newer_commits() const { return state_.newer_commits; }
  const std::optional<std::vector<Commit>>& commits() const { return state_.commits; }
  DiskExcess disk_excess() const { return disk_watch_ ? disk_watch_->excess() : DiskExcess::none; }

 private:
  std::unique_lock<std::mutex> await_mirrors() const;
  void share_disk();
  void fetch();
  void pull_image(const std::string& digest);
  std::optional<CacheGrant> open_cache() const;
  void await_turn(Phase phase, const CellHabits& habits);
  void save_checkpoint() const;
  PhaseResult launch(const OutputSink& log, std::variant<BuildOrder, TestOrder> task);

  JobContext& context_;
  SpoolEntry& entry_;
  Turns::Seat& seat_;
  const AgentSettings& settings_ = context_.settings;
  const Assignment& assignment_ = entry_.assignment();
  std::stop_token agent_stop_;
  LinkedStop stop_{agent_stop_, entry_.ended()};
  std::unique_ptr<WorkFolder> folder_;
  std::vector<Descriptor> mirror_locks_;
  std::optional<DiskWatch> disk_watch_;
  std::optional<std::int64_t> cache_room_;  // if the owner limits the disk
  Checkpoint state_;
};

}  // namespace archgrid
