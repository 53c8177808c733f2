#include "agent/work/phase_runner.hpp"

#include "agent/cards/card_faults.hpp"
#include "agent/cards/card_loan.hpp"
#include "agent/cards/card_watch.hpp"
#include "agent/carry/handover.hpp"
#include "agent/inventory/host_tools.hpp"
#include "agent/reuse/compiler_cache.hpp"
#include "agent/reuse/kept_build.hpp"
#include "agent/steps/build_inspection.hpp"
#include "agent/steps/test_steps.hpp"
#include "agent/witness/cell_witness.hpp"
#include "agent/work/step_environment.hpp"
#include "core/base/json.hpp"
#include "core/base/linked_stop.hpp"

namespace archgrid {
namespace {

class PhaseRunner {
 public:
  PhaseRunner(const AgentSettings& settings, HostMonitor& monitor, const PhaseOrder& order, const PhaseChannel& channel)
      : settings_(settings), monitor_(monitor), order_(order), channel_(channel) {}

  PhaseResult run() {
    AttemptReport report;
    try {
      runner_.environment = build_environment(owner_environment(settings_, order_.trust), order_.cell.values,
                                              {.toolkit = toolkit_, .arch = order_.arch}, own_folder("tmp"));
      if (settings_.isolation || !settings_.wrapper.empty()) runner_.environment["HOME"] = own_folder("home");
      if (!order_.library_folder.empty()) add_library_folder(runner_.environment, order_.library_folder);
      report = order_.phase == Phase::build ? build() : test();
    } catch (const std::exception& error) {
      report = report_of_error(error);
    }
    auto& outcome = report.outcome;
    outcome.evidence = evidence_;
    outcome.warnings.insert(outcome.warnings.begin(), record_.warnings.begin(), record_.warnings.end());
    return {std::move(report), std::move(record_)};
  }

 private:
  AttemptReport build() {
    const auto compiler = record_tools();
    enclose({}, order_.cache ? order_.cache->objects : fs::path());
    runner_.timeout = recipe_.build_timeout;
    runner_.facts = facts_of(evidence_);
    BuildInspection inspection(order_.folder / "source");
    const auto kept = use_cache(compiler, inspection);
    for (const auto& step : recipe_.build) {
      if (evidence_.reused_build_at_ms) break;
      RunningStep running(runner_, step);
      if (const auto fault = running.fault(running.run_script()); !fault.empty()) {
        const auto diagnosis = running.diagnosis();
        return {Outcome{CellState::build_failed, fault, diagnosis.cause, diagnosis.fix, diagnosis.excerpt}};
      }
    }

    auto outcome = inspection.inspect(recipe_.binaries, build_request(order_.driver), runner_);
    evidence_.libraries = outcome.evidence.libraries;
    take_in_inspection(outcome);
    record_.device_files = record_.linked_files = inspection.device_files();
    if (outcome.state != CellState::built) return {outcome};
    if (kept && !evidence_.reused_build_at_ms) kept->keep(inspection);
    if (!order_.artifact_file.empty()) return hand_over();
    if (order_.tests_elsewhere) record_needs(record_, recipe_, runner_);
    AttemptReport report{outcome};
    if (order_.gpu.empty() && demand_.tests_on_card())
      CellWitness(settings_, order_, record_, runner_).list_kernels(report);
    return report;
  }

  /// Restores the whole build if it can, and else readies the cache of objects.
  std::optional<KeptBuild> use_cache(const HostTool& compiler, BuildInspection& inspection) {
    if (!order_.cache) return std::nullopt;
    const auto toolchain = toolchain_digest(toolkit_, evidence_.host_compiler, compiler.path);
    std::optional<KeptBuild> kept;
    if (!may_test_outside_folder(settings_, order_.matrix)) {
      const auto enclosure = dump_json({settings_.isolation, settings_.network, settings_.shared_paths});
      kept.emplace(*order_.cache, Strings{order_.matrix.canonical_text, toolchain, enclosure}, runner_);
      evidence_.reused_build_at_ms = kept->restore(inspection);
    }
    if (const auto at_ms = evidence_.reused_build_at_ms) {
      runner_.note(formatted("reusing the same build of {} min ago; --no-reuse builds anew",
                             (unix_time_ms() - *at_ms) / 60'000));
    } else {
      cache_compiles(*order_.cache, toolchain, runner_);
    }
    return kept;
  }

  AttemptReport hand_over() {
    try {
      if (toolkit_ != nullptr && !settings_.pack_folder.empty() && demand_.gpus > 0) record_.cupti = toolkit_->cupti;
      auto artifact = make_artifact(order_.artifact_file, record_, recipe_, runner_, !settings_.pack_folder.empty());
      record_.warnings = artifact.record.warnings;
      evidence_.artifact = artifact.record.evidence.artifact = artifact.archive.sha256;
      return {.outcome = Outcome{CellState::built}, .artifact = std::move(artifact)};
    } catch (const InputError& error) {
      return {Outcome{.state = CellState::build_failed,
                      .reason = formatted("carry: {}", error.what()),
                      .fix = "Make 'carry' name the files in the source that the tests need."}};
    }
  }

  void take_in_inspection(Outcome& outcome) {
    evidence_.binaries = outcome.evidence.binaries;
    evidence_.jit = outcome.evidence.jit;
    record_.warnings = std::exchange(outcome.warnings, {});
  }

  fs::path own_folder(const char* name) const {
    auto folder = runner_.scratch / name;
    fs::create_directory(folder);
    return folder;
  }

  void enclose(const std::vector<Card>& cards, const fs::path& writable = {}, Paths shared = {}) {
    shared.insert(shared.end(), order_.borrowed_objects.begin(), order_.borrowed_objects.end());
    shared.push_back(order_.library_folder);
    if (order_.cache && order_.phase == Phase::build) shared.push_back(own_program());
    runner_.enclosure = Enclosure(settings_, order_.trust, runner_.scratch, shared, toolkit_, cards, runner_.stop,
                                  order_.alias, writable);
  }

  template <typename Enum>
  Enum setting(const std::string& key) const {
    const auto value = order_.matrix.setting(order_.cell.values, key);
    return value.empty() ? Enum{} : from_name<Enum>(value);
  }

  /// The code is held to the card that will run it, or else to the one that the cell names.
  BuildRequest build_request(const std::string& driver) const {
    const auto arch = parse_arch(evidence_.arch);
    auto card = parse_arch(order_.gpu.empty() ? demand_.gpu : order_.gpu);
    if (!card && arch) card = arch->capability();
    const bool will_run = !order_.gpu.empty() && demand_.tests_on_card();
    return {arch, evidence_.toolkit, LoadTarget{card, will_run ? driver : "", setting<PtxJit>("ptx_jit")},
            setting<Strictness>("inspect"), recipe_.binaries.has_value()};
  }

  /// Returns the host compiler.
  HostTool record_tools() {
    evidence_.arch = order_.arch;
    auto compiler = find_host_compiler();
    if (!compiler.path.empty())
      evidence_.host_compiler = formatted("{} {} ({})", compiler.name, compiler.version, compiler.path);
    if (toolkit_ == nullptr) return compiler;
    if (!is_present(toolkit_->nvcc))
      throw std::runtime_error(formatted("{} has no {}", settings_.name, toolkit_->nvcc));
    evidence_.toolkit = toolkit_->version;
    evidence_.nvcc = toolkit_->nvcc;
    runner_.note(formatted("CUDA {} ({})", evidence_.toolkit, evidence_.nvcc));
    return compiler;
  }

  AttemptReport unavailable(const std::string& lack) const {
    return {Outcome{CellState::unavailable, formatted("{} {}", settings_.name, lack)}};
  }

  /// Why the tests of another machine's build cannot start here.
  std::optional<AttemptReport> obstacle_on_arrival() {
    enclose({});
    const auto driver = demand_.gpus == 0 ? DriverReport() : monitor_.look_at_driver().report;
    if (const auto lack = lack_for_running(demand_, evidence_.toolkit, driver); !lack.empty()) return unavailable(lack);
    if (!recipe_.binaries || !recipe_.binaries->empty()) {
      auto outcome = inspect_again(record_.device_files, build_request(driver.version), runner_);
      take_in_inspection(outcome);
      if (outcome.state != CellState::built) {
        evidence_.driver = driver.version;
        return AttemptReport{outcome};
      }
    }
    const auto lack = lack_for_loading(record_, runner_);
    return lack.empty() ? std::nullopt : std::optional(unavailable(lack));
  }

  AttemptReport test() {
    if (!recipe_.build.empty()) write_plain_launchers(order_.folder);
    if (auto obstacle = order_.tests_elsewhere ? obstacle_on_arrival() : std::nullopt) return *obstacle;
    auto report = demand_.gpus == 0 ? run_tests_without_card() : run_tests_on_cards();
    if (!order_.tests_elsewhere || report.outcome.state != CellState::failed) return report;
    const auto lack = lack_behind_failure(record_, report.outcome);
    return lack.empty() ? report : unavailable(lack);
  }

  AttemptReport run_tests_without_card() {
    prepare_tests({}, {});
    return run_test_steps(recipe_, runner_);
  }

  AttemptReport run_tests_on_cards() {
    CellWitness witness(settings_, order_, record_, runner_);  // it reads the build before the card is taken
    const auto tell = [&](const std::string& waiting) {
      if (!waiting.empty()) runner_.note(waiting);
      channel_.tell(waiting);
    };
    const CardLoan loan(settings_, monitor_, demand_, order_.gpu, tell, runner_.stop);
    evidence_.driver = loan.driver_version();
    evidence_.cards = loan.cards();
    for (const auto& lock : loan.locks()) runner_.locks.push_back(lock.number());
    for (const auto& card : loan.cards())
      runner_.note(formatted("card: {} ({}), driver {}", card.name, card.uuid, evidence_.driver));
    return run_tests_under_watch(loan, witness);
  }

  AttemptReport run_tests_under_watch(const CardLoan& loan, CellWitness& witness) {
    witness.take_cards(loan.cards(), monitor_);
    CardWatch watch(loan.cards(), demand_.witness, [this] { steps_stop_.request(); });
    AttemptReport report;
    std::exception_ptr failure;
    try {
      prepare_tests(loan.cards(), witness.cupti());
      report = witness.run_tests();
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    watch.stop();
    witness.name_kernels();
    const auto events = watch.finish();
    for (const auto& event : events)
      runner_.note(formatted("card {}: {}{}", event.uuid,
                             event.blame == Blame::unwatched ? "Xids are not watched: " : "", event.description));
    auto findings = witness.weigh(watch.use());
    // Tests may have left a sick card alone.
    const bool is_suspect = report.outcome.state != CellState::passed || findings.has_grave_objection();
    const auto finding = loan.examine(events, is_suspect, channel_.agent_stop);
    if (!finding.empty()) {
      runner_.note(finding);
      return {Outcome{CellState::error, finding, Cause::hardware_fault,
                      "Check the card with 'dmesg | grep Xid' and 'nvidia-smi -q'."}};
    }
    if (failure) std::rethrow_exception(failure);
    // On a shared card, the fault may be another program's.
    add_card_events(report, events, !order_.matrix.allows_card_faults && !settings_.shares_cards);
    witness.conclude(std::move(findings), report);
    return report;
  }

  void prepare_tests(const std::vector<Card>& cards, const fs::path& cupti) {
    runner_.environment = test_environment(runner_.environment, order_.cell.values, cards);
    if (settings_.keeps_card_selection && !cards.empty())
      runner_.environment["CUDA_VISIBLE_DEVICES"] = environment_value("CUDA_VISIBLE_DEVICES");
    apply_ptx_jit(runner_.environment, setting<PtxJit>("ptx_jit"), runner_.scratch);
    enclose(cards, {}, {cupti});
    runner_.timeout = recipe_.test_timeout;
    runner_.sanitizer = order_.cell.sanitizer;
    runner_.excuses_tests =
        std::ranges::any_of(order_.cell.expectations, [](const Expectation& each) { return !each.test.empty(); });
    runner_.facts = facts_of(evidence_);
  }

  const AgentSettings& settings_;
  HostMonitor& monitor_;
  const PhaseOrder& order_;
  const PhaseChannel& channel_;
  const Recipe& recipe_ = order_.matrix.recipe;
  const Demand& demand_ = order_.cell.demand;
  const Toolkit* toolkit_ = order_.toolkit ? &*order_.toolkit : nullptr;
  BuildRecord record_ = order_.record;
  Evidence& evidence_ = record_.evidence;
  LinkedStop steps_stop_{channel_.stop};
  StepRunner runner_{.directory = order_.step_folder,
                     .scratch = order_.folder,
                     .masker = masker_for(settings_),
                     .log = channel_.log,
                     .stop = steps_stop_.token(),
                     .drain = channel_.drain,
                     .locks = channel_.locks};
};

}  // namespace

PhaseResult run_phase(const AgentSettings& settings, HostMonitor& monitor, const PhaseOrder& order,
                      const PhaseChannel& channel) {
  return PhaseRunner(settings, monitor, order, channel).run();
}

SecretMasker masker_for(const AgentSettings& settings) {
  Strings secrets{settings.server.token};
  for (const auto& secret : settings.secrets) secrets.push_back(secret.second);
  return SecretMasker(secrets);
}

bool may_test_outside_folder(const AgentSettings& settings, const Matrix& matrix) {
  const auto& recipe = matrix.recipe;
  return !settings.isolation && !recipe.build.empty() && recipe.has_tests() &&
         !matrix.source.starts_with(builtin_prefix);
}

}  // namespace archgrid
