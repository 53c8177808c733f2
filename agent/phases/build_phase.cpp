#include "agent/phases/build_phase.hpp"

#include "agent/base/refused_work.hpp"
#include "agent/carry/handover.hpp"
#include "agent/inventory/host_environment.hpp"
#include "agent/phases/lack_behind_failure.hpp"
#include "agent/phases/phase_tools.hpp"
#include "agent/reuse/compiler_cache.hpp"
#include "agent/reuse/kept_build.hpp"
#include "agent/steps/build_inspection.hpp"
#include "agent/steps/step_measurements.hpp"
#include "agent/steps/tool_probe.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

void record_toolkit(PhaseSteps& steps) {
  auto& evidence = steps.record.evidence;

  const Toolkit* toolkit = steps.toolkit();
  if (toolkit == nullptr) return;
  if (!steps.own_toolkit && !is_present(toolkit->nvcc))
    throw std::runtime_error(formatted("{} has no {}", steps.host.settings.name, toolkit->nvcc));
  evidence.toolkit = toolkit->version;
  evidence.nvcc = toolkit->nvcc;
  steps.record.ptx_version = toolkit->ptx_version;
  steps.runner.note(formatted("CUDA {} ({})", evidence.toolkit, evidence.nvcc));
}

void record_compiler(PhaseSteps& steps) {
  if (steps.compiler.path.empty()) return;
  steps.record.evidence.host_compiler = describe(steps.compiler);
  if (steps.demand().compiler) steps.runner.note(describe(steps.compiler));
}

/// In an image, the surroundings' digest stands for all the files that are its own.
std::string toolchain_of(const PhaseSteps& steps) {
  const auto& runner = steps.runner;
  const auto& compiler = steps.record.evidence.host_compiler;
  if (runner.surroundings.is_image()) return toolchain_digest(steps.host_toolkit(), compiler, {});
  const auto conda = value_of(runner.environment, "CONDA_PREFIX");
  return toolchain_digest(steps.toolkit(), compiler, {steps.compiler.path, conda + "/conda-meta/history"});
}

/// The tables know no pair with a newer toolkit, nor what an image or a setup brings, so nvcc has the last word.
void rule_out_refused_compiler(const PhaseSteps& steps, const Outcome& failure) {
  const bool is_pair_the_cells = steps.demand().compiler || steps.cell.tools.image;

  if (failure.cause != Cause::host_compiler_unsupported || !is_pair_the_cells || is_cause_expected(steps, failure) ||
      steps.toolkit() == nullptr)
    return;
  if (const auto refusal = nvccs_refusal(*steps.toolkit(), steps.runner); !refusal.empty())
    throw UnsupportedCell(
        formatted("CUDA {} refuses {}: {}", steps.toolkit()->version, describe(steps.compiler), refusal));
}

/// Restores the whole build if it can.
std::optional<KeptBuild> use_kept_build(PhaseSteps& steps, const CacheGrant& cache, const std::string& toolchain,
                                        BuildInspection& inspection) {
  auto& runner = steps.runner;
  auto& evidence = steps.record.evidence;
  const auto& matrix = steps.cell.matrix;
  std::optional<KeptBuild> kept;
  if (!may_test_outside_folder(steps.host.settings, steps.cell)) {
    kept.emplace(cache, Strings{matrix.canonical_text, toolchain, runner.surroundings.digest()}, runner);
    evidence.reused_build_at_ms = kept->restore(inspection);
  }
  if (const auto at_ms = evidence.reused_build_at_ms) {
    const auto minutes = (unix_time_ms() - *at_ms) / 60'000;
    runner.note(formatted("reusing the same build of {} min ago; --no-reuse builds anew", minutes));
  }
  return kept;
}

/// The failure of the first step that has one.
std::optional<Outcome> run_build_steps(PhaseSteps& steps, const BuildOrder& order, const std::string& toolchain,
                                       Readings& readings) {
  auto runner = steps.runner;
  if (order.cache) runner = with_object_cache(runner, *order.cache, toolchain, order.shares_cores);
  runner.yields_processor = order.is_ahead;
  for (const auto& step : steps.recipe().build) {
    RunningStep running(runner, step);
    const auto ending = running.run_script();
    if (const auto fault = running.fault(ending); !fault.empty()) {
      steps.has_build_timed_out = ending.kind == ProcessOutcome::Kind::timed_out;
      const auto diagnosis = running.diagnosis();
      return Outcome{CellState::build_failed, fault, diagnosis.cause, diagnosis.fix, diagnosis.excerpt};
    }
    readings.append(running.readings());
  }
  note_compiles(runner);
  return std::nullopt;
}

AttemptResult hand_over(PhaseSteps& steps, const BuildOrder& order) {
  auto& record = steps.record;
  const bool is_for_bundle = order.destination == Destination::bundle;
  if (is_for_bundle && steps.host_toolkit() != nullptr && !steps.demand().gpus.is_none())
    record.cupti = steps.host_toolkit()->cupti;
  try {
    auto artifact = make_artifact(order.artifact_file, record, steps.recipe(), steps.runner, is_for_bundle);
    // An image brings its own, and their paths mean nothing on the host.
    if (steps.cell.tools.image && steps.own_toolkit) artifact.record.libraries.clear();
    record.warnings = artifact.record.warnings;
    record.evidence.artifact = artifact.record.evidence.artifact = artifact.archive.sha256;
    return {.outcome = Outcome{CellState::built}, .artifact = std::move(artifact)};
  } catch (const InputError& error) {
    return {Outcome{.state = CellState::build_failed,
                    .reason = formatted("carry: {}", error.what()),
                    .fix = "Make 'carry' name the files in the source that the tests need."}};
  }
}

}  // namespace

AttemptResult run_build(PhaseSteps& steps, const BuildOrder& order) {
  auto& runner = steps.runner;
  auto& record = steps.record;
  record.evidence.arch = steps.cell.tools.arch;
  const bool caches_objects = order.cache && order.cache->caches_objects();
  set_up_tools(steps, Phase::build,
               caches_objects ? StepNeeds{.readable = {own_program()}, .writable = order.cache->objects} : StepNeeds());
  record_toolkit(steps);
  record_compiler(steps);
  runner.facts = facts_of(record.evidence);

  BuildInspection inspection(steps.cell.folders.source());
  const auto toolchain = order.cache ? toolchain_of(steps) : "";
  const auto kept = order.cache ? use_kept_build(steps, *order.cache, toolchain, inspection) : std::nullopt;
  const bool is_reused = record.evidence.reused_build_at_ms.has_value();
  Readings readings;
  if (auto failure = is_reused ? std::nullopt : run_build_steps(steps, order, toolchain, readings)) {
    rule_out_refused_compiler(steps, *failure);
    return {*failure};
  }

  auto outcome = inspection.inspect(steps.recipe().binaries, steps.build_request(steps.cell.tools.driver), runner);
  inspection.host_compilers().judge(steps.compiler, steps.demand().compiler, outcome);
  record.evidence.host_compiler = outcome.evidence.host_compiler;
  record.evidence.libraries = outcome.evidence.libraries;
  steps.take_in_inspection(outcome);
  record.device_files = record.linked_files = inspection.device_files();
  if (outcome.state != CellState::built) return {outcome};
  // A reused build would report nothing.
  if (kept && !is_reused && readings.measurements.empty()) kept->keep(inspection);
  record.measurements = finish_readings(readings, runner, record.warnings);

  switch (order.destination) {
    case Destination::other_host:
    case Destination::bundle: return hand_over(steps, order);
    case Destination::other_node: record_needs(record, steps.recipe(), runner); break;
    case Destination::same_machine: break;
  }
  AttemptResult result{.outcome = outcome, .measurements = record.measurements};
  if (!steps.cell.tools.gpu && steps.demand().tests_on_card())
    CellWitness(steps.host.settings, steps.witness_request(), record, runner).list_kernels(result);
  return result;
}

bool may_test_outside_folder(const AgentSettings& settings, const PreparedCell& cell) {
  const auto& matrix = cell.matrix;
  const auto& recipe = matrix.recipe;
  return !settings.steps.isolation && !cell.tools.image && !recipe.build.empty() && recipe.has_tests() &&
         !matrix.source.starts_with(builtin_prefix);
}

}  // namespace archgrid
