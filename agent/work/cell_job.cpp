#include "agent/work/cell_job.hpp"

#include "agent/inventory/host_tools.hpp"
#include "agent/source/commit_checkout.hpp"
#include "agent/source/fresh_source.hpp"
#include "agent/steps/build_inspection.hpp"
#include "agent/steps/test_steps.hpp"
#include "agent/work/attempt_log.hpp"
#include "agent/work/card_locks.hpp"
#include "agent/work/disk_budget.hpp"
#include "agent/work/heartbeat.hpp"
#include "agent/work/refused_work.hpp"
#include "agent/work/step_environment.hpp"
#include "agent/work/work_folder.hpp"
#include "core/base/log.hpp"
#include "core/base/version.hpp"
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
  CellJob(const AgentSettings& settings, HostMonitor& monitor, const Assignment& assignment,
          const std::stop_token& stop)
      : settings_(settings), monitor_(monitor), assignment_(assignment), agent_stop_(stop) {}

  void run() {
    const std::stop_callback on_loss(heartbeat_.lost(), [this] { ended_.request_stop(); });
    const std::stop_callback on_stop(agent_stop_, [this] { ended_.request_stop(); });
    const std::stop_callback on_end(ended_.get_token(), [this] { steps_ended_.request_stop(); });
    const std::stop_callback on_full(out_of_disk_.get_token(), [this] { steps_ended_.request_stop(); });
    const auto built = attempt(assignment_.build_lease, &CellJob::build);
    if (built == CellState::built && !assignment_.test_lease.empty()) attempt(assignment_.test_lease, &CellJob::test);
  }

 private:
  CellState attempt(const std::string& lease, AttemptReport (CellJob::*phase)()) {
    AttemptLog log(settings_.data / "attempt.log", settings_.server, lease, ended_.get_token());
    auto log_masker = runner_.masker;
    runner_.log = [&](std::string_view bytes) { log.append(log_masker.feed(bytes)); };
    AttemptReport report;
    try {
      report = (this->*phase)();
    } catch (const std::exception& error) {
      const bool is_final =
          dynamic_cast<const RefusedWork*>(&error) != nullptr || dynamic_cast<const InputError*>(&error) != nullptr;
      report = {.outcome = {CellState::error, error.what()}, .may_retry = !is_final};
    }
    if (out_of_disk_.stop_requested()) {
      report = {.outcome = {.state = CellState::error,
                            .reason = formatted("the cell needs more than the {:g} GiB of disk that {} lends",
                                                static_cast<double>(settings_.disk_bytes) / (1 << 30), settings_.name),
                            .fix = "Make the build smaller, or ask the host's owner to raise --disk."},
                .may_retry = false};
    }
    log.append(log_masker.finish());
    if (heartbeat_.lost().stop_requested()) return CellState::cancelled;
    const auto path = formatted("leases/{}/report", lease);
    if (agent_stop_.stop_requested()) {
      const AttemptReport handed_back{{CellState::error, formatted("the agent on {} was stopped", settings_.name)}};
      ApiClient(settings_.server, Milliseconds(0)).post(path, encode(handed_back));
      return CellState::error;
    }
    report.outcome.evidence = evidence_;
    report.outcome.warnings = warnings_;
    mask_report(runner_.masker, report);
    log_info(formatted("cell {}: {} {}", assignment_.cell_id, name_of(report.outcome.state), report.outcome.reason));
    log.finish();
    api_.post(path, encode(report));
    return report.outcome.state;
  }

  AttemptReport build() {
    folder_.emplace(settings_.work_root, assignment_, ended_.get_token());
    if (settings_.disk_bytes > 0) {
      const auto mirror_bytes = trim_mirrors(mirrors_folder(settings_), settings_.disk_bytes / 4);
      disk_watch_.emplace(folder_->path(), settings_.disk_bytes - mirror_bytes, out_of_disk_);
    }
    source_ = fetch_source(settings_, assignment_, folder_->path() / "source", runner_.stop);
    const auto cell = own_cell(source_.matrix, assignment_);
    demand_ = cell.demand;
    sanitizer_ = cell.sanitizer;
    const auto inventory = monitor_.refresh(api_);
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

    const auto outcome = inspection.inspect(source_.matrix.recipe.binaries, build_request(inventory.driver), runner_);
    evidence_.binaries = outcome.evidence.binaries;
    evidence_.jit = outcome.evidence.jit;
    evidence_.libraries = outcome.evidence.libraries;
    warnings_ = outcome.warnings;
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
    const auto held = demand_.gpus > 0 ? take_cards() : HeldCards();
    evidence_.cards = held.cards;
    for (const auto& card : held.cards)
      runner_.note(formatted("card: {} ({}), driver {}", card.name, card.uuid, evidence_.driver));
    runner_.environment = test_environment(runner_.environment, assignment_.values, held.cards);
    apply_ptx_jit(runner_.environment, setting<PtxJit>("ptx_jit"), runner_.scratch);
    enclose(held.cards);
    runner_.timeout = source_.matrix.recipe.test_timeout;
    runner_.sanitizer = sanitizer_;
    runner_.facts = facts_of(evidence_);
    auto report = run_test_steps(source_.matrix.recipe, runner_);
    // Without its card, a failure is not the code's, and a pass is not the card's.
    const auto remaining = held.cards.empty() ? held.cards : monitor_.refresh(api_).driver.cards;
    for (const auto& card : held.cards) {
      if (!contains(remaining, card))
        throw std::runtime_error(formatted("card {} of {} vanished during the tests", card.uuid, settings_.name));
    }
    return report;
  }

  HeldCards take_cards() {
    for (bool has_waited = false;; has_waited = true) {
      auto driver = monitor_.refresh(api_).driver;
      std::erase_if(driver.cards, [&](const Card& card) { return card.capability != assignment_.gpu; });
      if (std::ssize(driver.cards) < demand_.gpus) {
        throw std::runtime_error(formatted("an {} card of {} has vanished", assignment_.gpu, settings_.name));
      }
      if (!version_starts_with(driver.version, demand_.driver))
        throw std::runtime_error("the driver has changed to " + driver.version);
      evidence_.driver = driver.version;
      if (auto held = try_to_hold_cards(driver.cards, demand_.gpus)) return std::move(*held);
      if (!has_waited) runner_.note("waiting for a card that another archgrid process holds");
      if (!sleep_for(std::chrono::seconds(1), ended_.get_token()))
        throw std::runtime_error("stopped while waiting for a card");
    }
  }

  const AgentSettings& settings_;
  HostMonitor& monitor_;
  const Assignment& assignment_;
  std::stop_token agent_stop_;
  std::stop_source ended_;
  ApiClient api_{settings_.server, ApiClient::forever, ended_.get_token()};
  std::optional<WorkFolder> folder_;
  Heartbeat heartbeat_{settings_.server, assignment_};
  std::stop_source out_of_disk_;
  std::stop_source steps_ended_;  // the cell may still have to be reported
  std::optional<DiskWatch> disk_watch_;
  StepRunner runner_{.masker = masker_for(settings_), .stop = steps_ended_.get_token()};
  std::optional<Toolkit> toolkit_;
  FreshSource source_;
  Demand demand_;
  std::optional<SanitizerTool> sanitizer_;
  Evidence evidence_;
  Strings warnings_;  // of the inspection; they stay with the cell through its tests
};

}  // namespace

void work_on_cell(const AgentSettings& settings, HostMonitor& monitor, const Assignment& assignment,
                  const std::stop_token& stop) {
  log_info(formatted("cell {} of run {}: {}", assignment.cell_id, assignment.run_id, describe(assignment.values)));
  try {
    CellJob(settings, monitor, assignment, stop).run();
  } catch (const std::exception& error) {
    // Its lease will expire, and the server will try it again.
    log_info(formatted("cell {} is not reported: {}", assignment.cell_id, error.what()));
  }
}

}  // namespace archgrid
