#pragma once

#include "agent/base/settings.hpp"
#include "agent/jobs/workspace.hpp"
#include "agent/spool/spool_entry.hpp"
#include "agent/steps/step_environment.hpp"
#include "core/base/secret_masker.hpp"
#include "core/model/outcome.hpp"
#include "process/process.hpp"

namespace archgrid {

/// Writes the logs and results of a job's phases to its spool entry, without the owner's secrets.
class PhaseRecorder {
 public:
  using Work = std::function<AttemptResult(const OutputSink& log)>;

  PhaseRecorder(const AgentSettings& settings, SpoolEntry& entry, const Workspace& workspace,
                std::stop_token agent_stop)
      : settings_(settings), entry_(entry), workspace_(workspace), agent_stop_(std::move(agent_stop)) {}

  /// Does nothing if the phase is not due: it has its result, the job lacks it, or the build before it has failed.
  /// What `work` throws becomes an `error`, and so does a failure that the host may have caused.
  void record(Phase phase, const Work& work);

 private:
  AttemptResult run_with_log(Phase phase, const Work& work);

  const AgentSettings& settings_;
  SpoolEntry& entry_;
  const Workspace& workspace_;
  std::stop_token agent_stop_;
  const SecretMasker masker_ = masker_for(settings_);
  bool has_lacked_space_ = false;
};

}  // namespace archgrid
