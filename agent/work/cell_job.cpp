#include "agent/work/cell_job.hpp"

#include "agent/cards/card_faults.hpp"
#include "agent/cards/card_loan.hpp"
#include "agent/cards/card_watch.hpp"
#include "agent/inventory/host_tools.hpp"
#include "agent/source/commit_checkout.hpp"
#include "agent/source/fresh_source.hpp"
#include "agent/steps/build_inspection.hpp"
#include "agent/steps/test_steps.hpp"
#include "agent/work/disk_budget.hpp"
#include "agent/work/refused_work.hpp"
#include "agent/work/step_environment.hpp"
#include "agent/work/work_folder.hpp"
#include "core/base/linked_stop.hpp"
#include "core/base/log.hpp"
#include "core/matrix/plan.hpp"

namespace archgrid {
namespace {

/// The cell as the agent's own expansion has it: the server is trusted with nothing but the choice.
PlannedCell own_cell(const Matrix& matrix, const Assignment& assignment) {
  const auto plan = make_plan(matrix, assignment.selection);
  const auto cell = std::ranges::find(plan.cells, assignment.values, &PlannedCell::values);
  if (cell == plan.cells.end()) throw RefusedWork("the matrix file has no such cell");
  if (!assignment.gpu.empty() && !card_suits(cell->demand, {.capability = assignment.gpu})) {
    throw RefusedWork("the cell does not ask for a card of " + assignment.gpu);
  }
  return *cell;
}

SecretMasker masker_for(const AgentSettings& settings) {
  Strings secrets{settings.server.token};
  for (const auto& secret : settings.secrets) secrets.push_back(secret.second);
  return SecretMasker(secrets);
}

void mask_report(const SecretMasker& masker, AttemptReport& report) {
  auto& outcome = report.outcome;
  for (auto* text : {&outcome.reason, &outcome.fix}) *text = masker.mask(*text);
  for (auto* lines : {&outcome.excerpt, &outcome.warnings}) {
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
    attempt(Phase::build);
    if (entry_.goes_on_to_tests()) attempt(Phase::test);
  }

 private:
  void attempt(Phase phase) {
    auto log_masker = runner_.masker;
    runner_.log = [&](std::string_view bytes) {
      if (bytes.find("No space left on device") != std::string_view::npos) has_lacked_space_ = true;
      entry_.append_log(phase, log_masker.feed(bytes));
    };
    AttemptReport report;
    try {
      report = phase == Phase::build ? build() : test();
    } catch (const std::exception& error) {
      const bool is_final =
          dynamic_cast<const RefusedWork*>(&error) != nullptr || dynamic_cast<const InputError*>(&error) != nullptr;
      report = {.outcome = {CellState::error, error.what()}, .may_retry = !is_final};
    }
    entry_.append_log(phase, log_masker.finish());
    if (entry_.ended().stop_requested()) return;
    if (auto fault = host_fault_behind(report.outcome.state)) report = std::move(*fault);
    report.outcome.evidence = evidence_;
    report.outcome.warnings.insert(report.outcome.warnings.begin(), warnings_.begin(), warnings_.end());
    mask_report(runner_.masker, report);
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
      return AttemptReport{.outcome = {.state = CellState::error,
                                       .reason = reason,
                                       .fix = "Make the build smaller, or ask the host's owner to raise --disk."},
                           .may_retry = !is_alone};
    }
    if (state == CellState::built || state == CellState::passed) return std::nullopt;
    if (agent_stop_.stop_requested())
      return AttemptReport{{CellState::error, formatted("the agent on {} was stopped", settings_.name)}};
    // A compiler that finds the disk full removes what it had written.
    const auto problem =
        has_lacked_space_ ? full_disk_problem(settings_, std::uintmax_t{2} << 30) : full_disk_problem(settings_);
    if (problem.empty()) return std::nullopt;
    return AttemptReport{{.state = CellState::error,
                          .reason = formatted("on {}, {}", settings_.name, problem),
                          .fix = "Make room there, or choose another --work-root."}};
  }

  AttemptReport build() {
    folder_.emplace(settings_.work_root, assignment_);
    runner_.locks = {folder_->lock().number()};
    if (settings_.disk_bytes > 0) {
      const auto mirror_bytes = trim_mirrors(mirrors_folder(settings_), settings_.disk_bytes / 4);
      disk_watch_.emplace(folder_->path(), settings_.disk_bytes - mirror_bytes, workshop_.work_bytes,
                          [this] { steps_stop_.request(); });
    }
    source_ = fetch_source(settings_, assignment_, folder_->path() / "source", runner_.stop);
    for (const auto& objects : source_.borrowed_objects) mirror_locks_.push_back(hold_mirror(objects));
    const auto cell = own_cell(source_.matrix, assignment_);
    demand_ = cell.demand;
    sanitizer_ = cell.sanitizer;
    const auto inventory = workshop_.monitor.take_inventory();
    const auto fit = fit_to_host(demand_, {assignment_.source, assignment_.trust}, inventory, assignment_.gpu);
    if (!fit.lack.empty()) throw std::runtime_error(formatted("{} {}", settings_.name, fit.lack));
    record_tools(fit);

    runner_.directory = source_.step_folder;
    runner_.scratch = folder_->path();
    runner_.environment =
        build_environment(owner_environment(settings_, assignment_.trust), assignment_.values, fit, own_folder("tmp"));
    if (settings_.isolation || !settings_.wrapper.empty()) runner_.environment["HOME"] = own_folder("home");
    enclose({});
    runner_.timeout = source_.matrix.recipe.build_timeout;
    runner_.facts = facts_of(evidence_);
    const BuildInspection inspection(folder_->path() / "source");
    for (const auto& step : source_.matrix.recipe.build) {
      RunningStep running(runner_, step);
      if (const auto fault = running.fault(running.run_script()); !fault.empty()) {
        const auto diagnosis = running.diagnosis();
        return {{CellState::build_failed, fault, diagnosis.cause, diagnosis.fix, diagnosis.excerpt}};
      }
    }

    auto outcome = inspection.inspect(source_.matrix.recipe.binaries, build_request(inventory.driver), runner_);
    evidence_.binaries = outcome.evidence.binaries;
    evidence_.jit = outcome.evidence.jit;
    evidence_.libraries = outcome.evidence.libraries;
    warnings_ = std::exchange(outcome.warnings, {});
    return {outcome};
  }

  fs::path own_folder(const char* name) const {
    auto folder = runner_.scratch / name;
    fs::create_directory(folder);
    return folder;
  }

  void enclose(const std::vector<Card>& cards) {
    runner_.enclosure = Enclosure(settings_, assignment_.trust, runner_.scratch, source_.borrowed_objects,
                                  toolkit_ ? &*toolkit_ : nullptr, cards, runner_.stop);
  }

  template <typename Enum>
  Enum setting(const std::string& key) const {
    const auto value = source_.matrix.setting(assignment_.values, key);
    return value.empty() ? Enum{} : from_name<Enum>(value);
  }

  /// The code is held to the card that will run it, or else to the one that the cell names.
  BuildRequest build_request(const DriverReport& driver) const {
    const auto arch = parse_arch(evidence_.arch);
    auto card = parse_arch(assignment_.gpu.empty() ? demand_.gpu : assignment_.gpu);
    if (!card && arch) card = arch->capability();
    const bool will_run = !assignment_.gpu.empty() && demand_.tests_on_card();
    return {arch,
            evidence_.toolkit,
            {card, will_run ? driver.version : "", setting<PtxJit>("ptx_jit")},
            setting<Strictness>("inspect"),
            source_.matrix.recipe.binaries.has_value()};
  }

  void record_tools(const Fit& fit) {
    evidence_.arch = fit.arch;
    const auto compiler = find_host_compiler();
    if (!compiler.path.empty())
      evidence_.host_compiler = formatted("{} {} ({})", compiler.name, compiler.version, compiler.path);
    if (fit.toolkit == nullptr) return;
    toolkit_ = *fit.toolkit;
    evidence_.toolkit = fit.toolkit->version;
    evidence_.nvcc = fit.toolkit->nvcc;
    runner_.note(formatted("CUDA {} ({})", evidence_.toolkit, evidence_.nvcc));
  }

  AttemptReport test() {
    if (demand_.gpus == 0) return run_tests({});
    on_cards_(demand_.gpus);
    const auto tell = [&](const std::string& waiting) {
      if (!waiting.empty()) runner_.note(waiting);
      entry_.set_waiting(waiting);
    };
    const CardLoan loan(settings_, workshop_.monitor, demand_, assignment_.gpu, tell, runner_.stop);
    evidence_.driver = loan.driver_version();
    evidence_.cards = loan.cards();
    for (const auto& lock : loan.locks()) runner_.locks.push_back(lock.number());
    for (const auto& card : loan.cards())
      runner_.note(formatted("card: {} ({}), driver {}", card.name, card.uuid, evidence_.driver));
    return run_tests_under_watch(loan);
  }

  AttemptReport run_tests_under_watch(const CardLoan& loan) {
    CardWatch watch(loan.cards(), [this] { steps_stop_.request(); });
    AttemptReport report;
    std::exception_ptr failure;
    try {
      report = run_tests(loan.cards());
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    const auto events = watch.finish();
    for (const auto& event : events)
      runner_.note(formatted("card {}: {}{}", event.uuid,
                             event.blame == Blame::unwatched ? "Xids are not watched: " : "", event.description));
    const auto finding = loan.examine(events, report.outcome.state != CellState::passed, agent_stop_);
    if (!finding.empty()) {
      runner_.note(finding);
      return {{CellState::error, finding, Cause::hardware_fault,
               "Check the card with 'dmesg | grep Xid' and 'nvidia-smi -q'."}};
    }
    if (failure) std::rethrow_exception(failure);
    // On a shared card, the fault may be another program's.
    add_card_events(report, events, !source_.matrix.allows_card_faults && !settings_.shares_cards);
    return report;
  }

  AttemptReport run_tests(const std::vector<Card>& cards) {
    runner_.environment = test_environment(runner_.environment, assignment_.values, cards);
    apply_ptx_jit(runner_.environment, setting<PtxJit>("ptx_jit"), runner_.scratch);
    enclose(cards);
    runner_.timeout = source_.matrix.recipe.test_timeout;
    runner_.sanitizer = sanitizer_;
    runner_.facts = facts_of(evidence_);
    return run_test_steps(source_.matrix.recipe, runner_);
  }

  Workshop& workshop_;
  SpoolEntry& entry_;
  const Workload::OnCards& on_cards_;
  const AgentSettings& settings_ = workshop_.settings;
  const Assignment& assignment_ = entry_.assignment();
  std::stop_token agent_stop_;
  LinkedStop steps_stop_{agent_stop_, entry_.ended()};
  std::optional<WorkFolder> folder_;
  std::vector<Descriptor> mirror_locks_;
  std::optional<DiskWatch> disk_watch_;
  StepRunner runner_{.masker = masker_for(settings_), .stop = steps_stop_.token(), .drain = workshop_.drain};
  bool has_lacked_space_ = false;
  std::optional<Toolkit> toolkit_;
  FreshSource source_;
  Demand demand_;
  std::optional<SanitizerTool> sanitizer_;
  Evidence evidence_;
  Strings warnings_;  // of the inspection; they stay with the cell through its tests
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
