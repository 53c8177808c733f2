#include "agent/work/cell_job.hpp"

#include "agent/carry/arrival.hpp"
#include "agent/source/commit_checkout.hpp"
#include "agent/source/fresh_source.hpp"
#include "agent/work/disk_budget.hpp"
#include "agent/work/phase_runner.hpp"
#include "agent/work/refused_work.hpp"
#include "core/base/format.hpp"
#include "core/base/linked_stop.hpp"
#include "core/base/log.hpp"
#include "core/carry/archive.hpp"
#include "core/placement/fit.hpp"

namespace archgrid {
namespace {

void mask_report(const SecretMasker& masker, AttemptReport& report) {
  auto& outcome = report.outcome;
  for (auto* text : {&outcome.reason, &outcome.fix}) *text = masker.mask(*text);
  for (auto* lines : {&outcome.excerpt, &outcome.warnings, &outcome.gpu_work.first_tests_without_kernel}) {
    for (auto& line : *lines) line = masker.mask(line);
  }
  for (auto& test : report.tests) {
    for (auto* text : {&test.name, &test.message}) *text = masker.mask(*text);
  }
  make_names_unique(report.tests);
}

class CellJob {
 public:
  CellJob(Workshop& workshop, SpoolEntry& entry, const Workload::OnCards& on_cards, std::stop_token stop)
      : workshop_(workshop), entry_(entry), on_cards_(on_cards), agent_stop_(std::move(stop)) {}

  void run() {
    if (entry_.has_yet_to_build()) attempt(Phase::build);
    if (entry_.goes_on_to_tests()) attempt(Phase::test);
  }

 private:
  void attempt(Phase phase) {
    auto log_masker = masker_;
    // A phase that is found again gives its log from the start.
    auto known_bytes = static_cast<std::size_t>(entry_.log_bytes(phase));
    const auto append = [&](std::string_view bytes) {
      const auto repeated = std::min(known_bytes, bytes.size());
      known_bytes -= repeated;
      entry_.append_log(phase, bytes.substr(repeated));
    };
    channel_.log = [&](std::string_view bytes) {
      if (bytes.find("No space left on device") != std::string_view::npos) has_lacked_space_ = true;
      append(log_masker.feed(bytes));
    };
    AttemptReport report;
    try {
      report = run_phase(phase);
    } catch (const std::exception& error) {
      report = report_of_error(error);
    }
    append(log_masker.finish());
    if (entry_.ended().stop_requested()) return;
    if (auto fault = host_fault_behind(report.outcome.state)) {
      fault->outcome.evidence = report.outcome.evidence;
      report = std::move(*fault);
    }
    mask_report(masker_, report);
    report.newer_commits = order_.newer_commits;
    const auto news =
        formatted("cell {}: {} {}", assignment_.cell_id, name_of(report.outcome.state), report.outcome.reason);
    entry_.set_report(phase, std::move(report));
    log_info(news);
  }

  /// What to report in place of the phase's own ending, if the host may have caused that.
  std::optional<AttemptReport> host_fault_behind(CellState state) const {
    if (disk_watch_ && disk_watch_->has_exceeded()) {
      const bool is_alone = disk_watch_->is_too_large_alone();
      const auto reason = formatted("the cell{} more than the {:g} GiB of disk that {} lends",
                                    is_alone ? " needs" : " and those beside it need",
                                    static_cast<double>(settings_.disk_bytes) / (1 << 30), settings_.name);
      return AttemptReport{
          .outcome = Outcome{.state = CellState::error,
                             .reason = reason,
                             .fix = "Make the build smaller, or ask the host's owner to raise --disk."},
          .may_retry = !is_alone};
    }
    if (state == CellState::built || state == CellState::passed) return std::nullopt;
    if (agent_stop_.stop_requested())
      return AttemptReport{Outcome{CellState::error, formatted("the agent on {} was stopped", settings_.name)}};
    // A compiler that finds the disk full removes what it had written.
    const auto problem = has_lacked_space_ ? disk_problem(settings_, std::uintmax_t{2} << 30) : disk_problem(settings_);
    if (problem.empty()) return std::nullopt;
    return AttemptReport{Outcome{.state = CellState::error,
                                 .reason = formatted("on {}, {}", settings_.name, problem),
                                 .fix = "Mend that disk or make room on it, or choose another --work-root."}};
  }

  AttemptReport run_phase(Phase phase) {
    if (!folder_) {
      if (!fs::exists(entry_.order_file())) {
        prepare();
        if (auto loss = assignment_.artifact ? receive_artifact() : std::nullopt) return *loss;
        save_order();
      } else {
        order_ = decode<PhaseOrder>(read_file(entry_.order_file()));
        folder_.emplace(order_.folder);
        const auto turn = await_mirrors();
        guard_folder();
        for (const auto& objects : order_.borrowed_objects) mirror_locks_.push_back(hold_mirror(objects));
      }
    }
    order_.phase = phase;
    const bool lets_next_cell_start = order_.cell.demand.gpus > 0 && !may_test_outside_folder(settings_, order_.matrix);
    if (phase == Phase::test && lets_next_cell_start) on_cards_(order_.cell.demand.gpus);
    auto result = workshop_.launcher.run(order_, channel_);
    if (phase == Phase::build && result.report.outcome.state == CellState::built) {
      order_.record = std::move(result.record);
      save_order();
      if (!settings_.pack_folder.empty()) keep_for_bundle(std::exchange(result.report.artifact, {}).value());
    }
    return std::move(result.report);
  }

  void save_order() const {
    if (workshop_.launcher.is_remote()) write_durable_file(entry_.order_file(), encode(order_));
  }

  void keep_for_bundle(const Artifact& artifact) const {
    write_file(fs::path(order_.artifact_file) += ".json", encode(artifact));
  }

  std::unique_lock<std::mutex> await_mirrors() const {
    std::unique_lock turn(workshop_.mirrors, std::defer_lock);
    while (!turn.try_lock()) {
      if (!sleep_for(Milliseconds(20), channel_.stop)) throw std::runtime_error("stopped while another cell fetched");
    }
    return turn;
  }

  void guard_folder() {
    channel_.locks = {folder_->lock().number()};
    if (settings_.disk_bytes == 0) return;
    const auto share = settings_.disk_bytes / 4;
    const auto mirror_bytes = trim_folders(mirrors_folder(settings_), share);
    cache_room_ = share - mirror_bytes;
    const auto cache_bytes = trim_folders(settings_.cache_folder, *cache_room_);
    disk_watch_.emplace(folder_->path(), settings_.disk_bytes - mirror_bytes - cache_bytes, workshop_.work_bytes,
                        [this] { steps_stop_.request(); });
  }

  /// The server is trusted with nothing but the choice of the cell.
  void prepare() {
    const auto name = work_folder_name(assignment_);
    if (const auto& artifact = assignment_.artifact) {
      if (!fs::path(artifact->folder).filename().string().starts_with(name))
        throw RefusedWork("the build was made for another project, cell or level of trust");
      take_folder_of(*artifact, settings_, channel_, folder_, order_);
    } else {
      // Objects hold their source's path, so cells share them only if they take turns at one.
      const bool stays_here =
          !assignment_.makes_artifact && settings_.pack_folder.empty() && !workshop_.launcher.is_remote();
      order_.folder =
          folder_.emplace(settings_.work_root, stays_here ? work_folder_name_of_project(assignment_) : name).path();
      order_.tests_elsewhere = workshop_.launcher.is_remote();
    }
    auto turn = await_mirrors();
    guard_folder();
    auto source = fetch_source(settings_, assignment_, order_.folder / "source", channel_.stop);
    for (const auto& objects : source.borrowed_objects) mirror_locks_.push_back(hold_mirror(objects));
    turn.unlock();
    order_.matrix = std::move(source.matrix);
    order_.step_folder = source.step_folder;
    order_.borrowed_objects = source.borrowed_objects;
    order_.newer_commits = source.newer_commits;
    order_.selection = assignment_.selection;
    order_.cell = own_cell(order_.matrix, assignment_.selection, assignment_.values);
    order_.trust = assignment_.trust;
    order_.gpu = assignment_.gpu;
    if (assignment_.makes_artifact) order_.artifact_file = entry_.artifact_file();
    if (!settings_.pack_folder.empty())
      order_.artifact_file = settings_.pack_folder / std::to_string(assignment_.cell_id);
    fit_to_own_inventory();
    if (!assignment_.artifact && !workshop_.launcher.is_remote() && !order_.matrix.recipe.build.empty()) open_cache();
  }

  void open_cache() {
    order_.cache = grant_cache(settings_, assignment_, cache_room_);
    if (!order_.cache) return;
    if (!cache_room_) trim_folders(settings_.cache_folder, order_.cache->limit_bytes);
    fs::create_directories(order_.cache->objects);
    fs::last_write_time(order_.cache->objects, fs::file_time_type::clock::now());  // its last use
  }

  void fit_to_own_inventory() {
    const auto& demand = order_.cell.demand;
    if (!order_.gpu.empty() && !card_suits(demand, {.capability = order_.gpu}))
      throw RefusedWork("the cell does not ask for a card of " + order_.gpu);
    if ((assignment_.artifact || assignment_.makes_artifact) && !demand.is_carried)
      throw RefusedWork("the matrix file does not let this cell's build be carried");
    const auto inventory = workshop_.launcher.take_inventory();
    const Code code{assignment_.source, assignment_.trust};
    const auto fit = assignment_.artifact ? fit_to_tester(demand, code, inventory, order_.record.evidence.toolkit)
                                          : fit_to_host(demand, code, inventory, order_.gpu);
    if (!fit.lack.empty()) throw std::runtime_error(formatted("{} {}", settings_.name, fit.lack));
    order_.driver = inventory.driver.version;
    order_.arch = fit.arch;
    if (fit.toolkit != nullptr) order_.toolkit = *fit.toolkit;
  }

  /// What to report if it is lost or damaged.
  std::optional<AttemptReport> receive_artifact() {
    const auto& archive = assignment_.artifact->archive;
    const auto file = entry_.artifact_file();
    try {
      if (!download_artifact(settings_.server, assignment_.test_lease, archive, file, channel_.stop))
        throw InputError("the server no longer has it");
      unpack_archive(FileSlice::whole(file), archive, order_.folder / "source", channel_.stop);
    } catch (const InputError& error) {
      return AttemptReport{
          .outcome = Outcome{CellState::error, formatted("the carried build is refused: {}", error.what())},
          .needs_new_build = true};
    }
    fs::remove(file);
    return std::nullopt;
  }

  Workshop& workshop_;
  SpoolEntry& entry_;
  const Workload::OnCards& on_cards_;
  const AgentSettings& settings_ = workshop_.settings;
  const Assignment& assignment_ = entry_.assignment();
  const SecretMasker masker_ = masker_for(settings_);
  std::stop_token agent_stop_;
  LinkedStop steps_stop_{agent_stop_, entry_.ended()};
  PhaseChannel channel_{.tell = [this](const std::string& waiting) { entry_.set_waiting(waiting); },
                        .stop = steps_stop_.token(),
                        .agent_stop = agent_stop_,
                        .drain = workshop_.drain,
                        .spool_folder = entry_.folder()};
  std::optional<WorkFolder> folder_;
  std::vector<Descriptor> mirror_locks_;
  std::optional<DiskWatch> disk_watch_;
  std::optional<std::int64_t> cache_room_;
  bool has_lacked_space_ = false;
  PhaseOrder order_;
};

}  // namespace

void work_on_cell(Workshop& workshop, SpoolEntry& entry, const Workload::OnCards& on_cards,
                  const std::stop_token& stop) {
  const auto& assignment = entry.assignment();
  log_info(formatted("cell {} of run {}: {}", assignment.cell_id, assignment.run_id, describe(assignment.values)));
  try {
    CellJob(workshop, entry, on_cards, stop).run();
  } catch (const std::exception& error) {
    // Its lease will lapse, and the server will try it again.
    log_warning(formatted("cell {} is not reported: {}", assignment.cell_id, error.what()));
    entry.discard();
  }
}

}  // namespace archgrid
