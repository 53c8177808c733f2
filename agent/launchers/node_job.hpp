#pragma once

#include "agent/base/settings.hpp"
#include "agent/phases/phase_order.hpp"

namespace archgrid {

/// Whether Slurm hands a job its cards, or the job takes free ones of its node, as an agent does.
ARCHGRID_ENUM(CardSource, gres, node);

/// A phase as a job on a compute node. It and the agent speak only through the files of its folder.
class NodeJob {
 public:
  explicit NodeJob(fs::path folder) : folder_(std::move(folder)) {}

  /// Of the settings it writes what steps need, and never the token.
  void write_order(const AgentSettings& settings, const PhaseOrder& order, CardSource card_source) const;

  /// On the node: runs the phase, on the cards that the scheduler has given, and writes its log and result.
  void run(const std::stop_token& stop) const;

  fs::path log_file() const { return folder_ / "log"; }
  std::optional<PhaseResult> result() const;

 private:
  fs::path folder_;
};

}  // namespace archgrid
