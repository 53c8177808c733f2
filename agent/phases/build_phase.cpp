#include "agent/phases/build_phase.hpp"

#include "agent/carry/handover.hpp"
#include "agent/reuse/compiler_cache.hpp"
#include "agent/reuse/kept_build.hpp"
#include "agent/steps/build_inspection.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

void record_toolkit(PhaseSteps& steps) {
  auto& evidence = steps.record.evidence;
  evidence.arch = steps.cell.tools.arch;
  const Toolkit* toolkit = steps.toolkit();
  if (toolkit == nullptr) return;
  if (!is_present(toolkit->nvcc))
    throw std::runtime_error(formatted("{} has no {}", steps.host.settings.name, toolkit->nvcc));
  evidence.toolkit = toolkit->version;
  evidence.nvcc = toolkit->nvcc;
  steps.record.ptx_version = toolkit->ptx_version;
  steps.runner.note(formatted("CUDA {} ({})", evidence.toolkit, evidence.nvcc));
}

void record_compiler(PhaseSteps& steps) {
  const auto& runner = steps.runner;
  const auto& compiler = steps.compiler = runner.surroundings.probe_compiler(runner.environment, runner.stop);
  if (!compiler.path.empty())
    steps.record.evidence.host_compiler = formatted("{} {} ({})", compiler.name, compiler.version, compiler.path);
}

/// Restores the whole build if it can, and else readies the cache of objects.
std::optional<KeptBuild> use_cache(PhaseSteps& steps, const CacheGrant& cache, BuildInspection& inspection) {
  auto& runner = steps.runner;
  auto& evidence = steps.record.evidence;
  const auto& matrix = steps.cell.matrix;
  const auto toolchain = toolchain_digest(steps.toolkit(), evidence.host_compiler, steps.compiler.path);
  std::optional<KeptBuild> kept;
  if (!may_test_outside_folder(steps.host.settings, matrix)) {
    kept.emplace(cache, Strings{matrix.canonical_text, toolchain, runner.surroundings.digest()}, runner);
    evidence.reused_build_at_ms = kept->restore(inspection);
  }
  if (const auto at_ms = evidence.reused_build_at_ms) {
    const auto minutes = (unix_time_ms() - *at_ms) / 60'000;
    runner.note(formatted("reusing the same build of {} min ago; --no-reuse builds anew", minutes));
  } else {
    cache_compiles(cache, toolchain, runner);
  }
  return kept;
}

/// The failure of the first step that has one.
std::optional<Outcome> run_build_steps(const PhaseSteps& steps) {
  for (const auto& step : steps.recipe().build) {
    RunningStep running(steps.runner, step);
    if (const auto fault = running.fault(running.run_script()); !fault.empty()) {
      const auto diagnosis = running.diagnosis();
      return Outcome{CellState::build_failed, fault, diagnosis.cause, diagnosis.fix, diagnosis.excerpt};
    }
  }
  return std::nullopt;
}

AttemptResult hand_over(PhaseSteps& steps, const BuildOrder& order) {
  auto& record = steps.record;
  const bool is_for_bundle = order.destination == Destination::bundle;
  if (is_for_bundle && steps.toolkit() != nullptr && !steps.demand().gpus.is_none())
    record.cupti = steps.toolkit()->cupti;
  try {
    auto artifact = make_artifact(order.artifact_file, record, steps.recipe(), steps.runner, is_for_bundle);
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
  record_toolkit(steps);
  steps.surround(order.cache ? StepNeeds{.readable = {own_program()}, .writable = order.cache->objects} : StepNeeds());
  record_compiler(steps);
  runner.timeout = steps.recipe().build_timeout;
  runner.facts = facts_of(record.evidence);

  BuildInspection inspection(steps.cell.folders.source());
  const auto kept = order.cache ? use_cache(steps, *order.cache, inspection) : std::nullopt;
  const bool is_reused = record.evidence.reused_build_at_ms.has_value();
  if (auto failure = is_reused ? std::nullopt : run_build_steps(steps)) return {*failure};

  auto outcome = inspection.inspect(steps.recipe().binaries, steps.build_request(steps.cell.tools.driver), runner);
  record.evidence.libraries = outcome.evidence.libraries;
  steps.take_in_inspection(outcome);
  record.device_files = record.linked_files = inspection.device_files();
  if (outcome.state != CellState::built) return {outcome};
  if (kept && !is_reused) kept->keep(inspection);

  switch (order.destination) {
    case Destination::other_host:
    case Destination::bundle: return hand_over(steps, order);
    case Destination::other_node: record_needs(record, steps.recipe(), runner); break;
    case Destination::same_machine: break;
  }
  AttemptResult result{outcome};
  if (!steps.cell.tools.gpu && steps.demand().tests_on_card())
    CellWitness(steps.host.settings, steps.witness_request(), record, runner).list_kernels(result);
  return result;
}

bool may_test_outside_folder(const AgentSettings& settings, const Matrix& matrix) {
  const auto& recipe = matrix.recipe;
  return !settings.steps.isolation && !recipe.build.empty() && recipe.has_tests() &&
         !matrix.source.starts_with(builtin_prefix);
}

}  // namespace archgrid
