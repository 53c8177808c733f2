#include "agent/jobs/phase_recorder.hpp"

#include "agent/jobs/host_faults.hpp"
#include "agent/jobs/output_keeping.hpp"
#include "agent/phases/run_phase.hpp"
#include "core/base/format.hpp"
#include "core/base/log.hpp"

namespace archgrid {
namespace {

void mask_rehearsal(const SecretMasker& masker, Rehearsal& rehearsal) {
  for (auto* text : {&rehearsal.reason, &rehearsal.fix}) *text = masker.mask(*text);
  for (auto& line : rehearsal.excerpt) line = masker.mask(line);
  for (auto& finding : rehearsal.findings) {
    for (auto* text : {&finding.test, &finding.reason}) *text = masker.mask(*text);
  }
}

void mask_result(const SecretMasker& masker, AttemptResult& result) {
  auto& outcome = result.outcome;
  for (auto* text : {&outcome.reason, &outcome.fix, &result.lasting_warning}) *text = masker.mask(*text);
  for (auto* lines : {&outcome.excerpt, &outcome.warnings, &outcome.gpu_work.first_tests_without_kernel}) {
    for (auto& line : *lines) line = masker.mask(line);
  }
  for (auto& test : result.tests) {
    for (auto* text : {&test.name, &test.message}) *text = masker.mask(*text);
  }
  make_names_unique(result.tests);
  if (outcome.rehearsal) mask_rehearsal(masker, *outcome.rehearsal);
}

}  // namespace

void PhaseRecorder::record(Phase phase, const Work& work) {
  if (!(phase == Phase::build ? entry_.has_yet_to_build() : entry_.goes_on_to_tests())) return;
  auto result = run_with_log(phase, work);
  if (entry_.ended().stop_requested()) return;

  const HostTrouble trouble{workspace_.disk_excess(), agent_stop_.stop_requested(), has_lacked_space_};
  if (auto fault = host_fault_behind(result.outcome, trouble, settings_)) {
    fault->outcome.evidence = result.outcome.evidence;
    result = std::move(*fault);
  }
  mask_result(masker_, result);
  result.newer_commits = workspace_.newer_commits();
  result.commits = workspace_.commits();
  result.outputs = keep_outputs(settings_, workspace_.cell(), entry_, phase, result.outcome,
                                LinkedStop{agent_stop_, entry_.ended()}.token());
  const auto news =
      formatted("cell {}: {} {}", entry_.assignment().cell_id, name_of(result.outcome.state), result.outcome.reason);
  entry_.set_result(phase, std::move(result));
  log_info(news);
}

AttemptResult PhaseRecorder::run_with_log(Phase phase, const Work& work) {
  auto log_masker = masker_;
  // A phase that is found again gives its log from the start.
  auto known_bytes = static_cast<std::size_t>(entry_.log_bytes(phase));
  const auto append = [&](std::string_view bytes) {
    const auto repeated = std::min(known_bytes, bytes.size());
    known_bytes -= repeated;
    entry_.append_log(phase, bytes.substr(repeated));
  };
  AttemptResult result;
  try {
    result = work([&](std::string_view bytes) {
      if (bytes.find("No space left on device") != std::string_view::npos) has_lacked_space_ = true;
      append(log_masker.feed(bytes));
    });
  } catch (const std::exception& error) {
    result = result_of_error(error);
  }
  append(log_masker.finish());
  return result;
}

}  // namespace archgrid
