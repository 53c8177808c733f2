#include "agent/jobs/workspace.hpp"

#include "agent/base/refused_work.hpp"
#include "agent/carry/arrival.hpp"
#include "agent/jobs/cell_habits.hpp"
#include "agent/jobs/crowded_timeouts.hpp"
#include "agent/jobs/tool_choice.hpp"
#include "agent/source/fresh_source.hpp"
#include "agent/source/mirror.hpp"
#include "core/base/file_slice.hpp"
#include "core/base/format.hpp"
#include "core/carry/archive.hpp"

namespace archgrid {
namespace {

std::int64_t trim_cache(const fs::path& folder, std::int64_t limit_bytes) {
  if (!is_present(folder)) return 0;
  const auto lock = lock_cache(folder);
  return trim_folders(folder, limit_bytes);
}

}  // namespace

Workspace::Workspace(JobContext& context, SpoolEntry& entry, Turns::Seat& seat, const std::stop_token& agent_stop)
    : context_(context), entry_(entry), seat_(seat), agent_stop_(agent_stop) {}

bool Workspace::resume() {
  if (folder_) return true;
  if (!fs::exists(entry_.checkpoint_file())) return false;
  state_ = decode<Checkpoint>(read_file(entry_.checkpoint_file()));
  folder_ = std::make_unique<WorkFolder>(state_.cell.folders.work);
  const auto turn = await_mirrors();
  share_disk();
  for (const auto& objects : state_.cell.folders.borrowed_objects) mirror_locks_.push_back(hold_mirror(objects));
  return true;
}

void Workspace::prepare_to_build(FolderKey key) {
  const auto name =
      key == FolderKey::project ? work_folder_name_of_project(assignment_) : work_folder_name(assignment_);
  auto* kept = context_.local_run.kept_folders;
  folder_ = kept != nullptr ? kept->make(settings_.work_root, assignment_.cell_id)
                            : std::make_unique<WorkFolder>(settings_.work_root, name);
  fetch();
  auto& cell = state_.cell;
  const auto projects_path = folder_->path().parent_path() / name;
  if (key == FolderKey::project && kept == nullptr && folder_->path() != projects_path &&
      can_see_other_path(settings_, cell))
    cell.folders.alias = projects_path;
  cell.tools = tools_to_build(cell.planned.demand, assignment_, context_.launcher.take_inventory(), settings_.name);
  pull_image({});
}

void Workspace::prepare_to_test(const Artifact& artifact) {
  if (!fs::path(artifact.folder).filename().string().starts_with(work_folder_name(assignment_)))
    throw RefusedWork("the build was made for another project, cell or level of trust");
  const auto tell = [this](const std::string& waiting) { entry_.set_waiting(waiting); };
  folder_ = take_folder_of(artifact, settings_, tell, stop_.token());
  fetch();
  auto& cell = state_.cell;
  if (cell.folders.work != artifact.folder) cell.folders.alias = artifact.folder;
  state_.record = artifact.record;
  cell.tools = tools_to_test(cell.planned.demand, assignment_, context_.launcher.take_inventory(), settings_.name,
                             artifact.record.evidence.toolkit);
  pull_image(artifact.record.evidence.image.value_or(UsedImage()).digest);
}

std::optional<AttemptResult> Workspace::receive(const TestJob& job) {
  const auto& archive = job.artifact.archive;
  const auto file = entry_.artifact_file();
  try {
    if (!download_artifact(settings_.server, job.lease, archive, file, stop_.token()))
      throw InputError("the server no longer has it");
    unpack_archive(FileSlice::whole(file), archive, state_.cell.folders.source(), stop_.token());
  } catch (const InputError& error) {
    const Outcome loss{CellState::error, formatted("the carried build is refused: {}", error.what())};
    return AttemptResult{.outcome = loss, .needs_new_build = true};
  }
  fs::remove(file);
  return std::nullopt;
}

AttemptResult Workspace::build(const OutputSink& log, Destination destination, const fs::path& artifact_file) {
  const auto cache = open_cache();
  const auto habits = habits_of(settings_, assignment_, state_.cell, cache);
  await_turn(Phase::build, habits);
  const bool shares_cores = habits.company == Company::builds_ahead;
  auto result = launch(log, BuildOrder{destination, artifact_file, cache, shares_cores, seat_.is_ahead()});
  if (result.has_build_timed_out && seat_.was_crowded())
    return timed_out_in_crowd(result.attempt.outcome, settings_.name);
  if (result.attempt.outcome.state == CellState::built) {
    state_.record = std::move(result.record);
    save_checkpoint();
  }
  return std::move(result.attempt);
}

AttemptResult Workspace::test(const OutputSink& log, BuiltOn built_on) {
  TestOrder order{state_.record, built_on};
  // The driver's own cache is in the home folder, which a sandbox makes anew for each cell.
  const auto& cell = state_.cell;
  if (const auto cache = cell.planned.demand.is_rehearsed_on(cell.tools.gpu) ? open_cache() : std::nullopt)
    order.jit_cache = cache->objects / "jit";
  await_turn(Phase::test, habits_of(settings_, assignment_, cell, std::nullopt));
  auto result = launch(log, std::move(order)).attempt;
  if (seat_.was_crowded()) return tests_in_crowd(std::move(result), settings_.name);
  return result;
}

std::unique_lock<std::mutex> Workspace::await_mirrors() const {
  std::unique_lock turn(context_.mirrors, std::defer_lock);
  while (!turn.try_lock()) {
    if (!sleep_for(Milliseconds(20), stop_.token())) throw std::runtime_error("stopped while another cell fetched");
  }
  return turn;
}

/// The mirrors and the cache have a quarter of the owner's limit. Call it with the turn at the mirrors.
void Workspace::share_disk() {
  if (settings_.disk_bytes == 0) return;
  const auto share = settings_.disk_bytes / 4;
  const auto mirror_bytes = trim_folders(mirrors_folder(settings_), share);
  cache_room_ = share - mirror_bytes;
  const auto cache_bytes = trim_cache(settings_.cache_folder, *cache_room_);
  disk_watch_.emplace(folder_->path(), settings_.disk_bytes - mirror_bytes - cache_bytes, context_.work_bytes,
                      [this] { stop_.request(); });
}

void Workspace::fetch() {
  auto& cell = state_.cell;
  cell.folders.work = folder_->path();
  auto turn = await_mirrors();
  share_disk();
  auto source = fetch_source(settings_, assignment_, context_.local_run.snapshot, cell.folders.source(), stop_.token());
  for (const auto& objects : source.borrowed_objects) mirror_locks_.push_back(hold_mirror(objects));
  turn.unlock();

  state_.newer_commits = source.newer_commits;
  state_.commits = std::move(source.commits);
  if (assignment_.probe) cell.only_tests = assignment_.probe->only_tests;
  cell.folders.steps = source.step_folder;
  cell.folders.borrowed_objects = source.borrowed_objects;
  cell.matrix = std::move(source.matrix);
  cell.selection = assignment_.selection;
  cell.planned = own_cell(cell.matrix, cell.selection, assignment_.values);
  cell.trust = assignment_.trust;
  cell.lack_in_source = std::move(source.lack);
}

/// Here, and not in the phase, as a cluster's nodes may have no network.
void Workspace::pull_image(const std::string& digest) {
  auto& cell = state_.cell;
  const auto& name = cell.planned.demand.image;
  if (name.empty()) return;
  entry_.set_waiting("pulling " + name);
  cell.tools.image = obtain_image(settings_, {name, digest, cell.trust}, stop_.token());
  entry_.set_waiting("");
}

std::optional<CacheGrant> Workspace::open_cache() const {
  if (!context_.launcher.traits().has_cache || state_.cell.matrix.recipe.build.empty()) return std::nullopt;
  auto cache = grant_cache(settings_, assignment_, cache_room_);
  if (!cache) return std::nullopt;
  if (state_.cell.tools.image) cache->ccache.clear();  // its compilers cannot reach the host's
  if (!cache_room_) trim_cache(settings_.cache_folder, cache->limit_bytes);
  fs::create_directories(cache->objects);
  fs::last_write_time(cache->objects, fs::file_time_type::clock::now());  // its last use
  return cache;
}

void Workspace::await_turn(Phase phase, const CellHabits& habits) {
  if (context_.launcher.traits().cell_limit) return;  // a cluster orders its own work
  seat_.await_turn(phase, habits, [this](const std::string& waiting) { entry_.set_waiting(waiting); }, stop_.token());
}

void Workspace::save_checkpoint() const {
  if (context_.launcher.traits().outlasts_agent) write_durable_file(entry_.checkpoint_file(), encode(state_));
}

PhaseResult Workspace::launch(const OutputSink& log, std::variant<BuildOrder, TestOrder> task) {
  save_checkpoint();
  const PhaseChannel channel{.log = log,
                             .tell = [this](const std::string& waiting) { entry_.set_waiting(waiting); },
                             .stop = stop_.token(),
                             .agent_stop = agent_stop_,
                             .drain = context_.drain,
                             .locks = {folder_->lock().number()},
                             .spool_folder = entry_.folder()};
  return context_.launcher.run({state_.cell, std::move(task)}, channel);
}

}  // namespace archgrid
