#pragma once

#include "agent/base/settings.hpp"
#include "agent/inventory/host_environment.hpp"
#include "agent/inventory/host_tools.hpp"
#include "core/model/states.hpp"
#include "process/process.hpp"

namespace archgrid {

/// What the steps of one phase must reach, beside what the owner shares.
struct StepNeeds {
  Trust trust = Trust::fork;
  fs::path work_folder;
  fs::path alias;  // a further path of the work folder, which only a sandbox can give
  Paths readable;
  fs::path writable;
  const Toolkit* toolkit = nullptr;
  std::vector<Card> cards;
};

/// Where steps run: straight on the host, in a sandbox, in the owner's wrapper (such as a container), or in both.
class Surroundings {
 public:
  /// Straight on the host.
  Surroundings() = default;
  /// Tries a command in them, and throws if that does not work, so that neither a broken sandbox nor a wrapper that
  /// swallows its command can speak for the code.
  Surroundings(const AgentSettings& settings, const StepNeeds& needs, const std::stop_token& stop = {});

  bool is_host() const { return argv_.empty(); }

  /// Whether the host's cards have an MPS daemon that these steps may not reach.
  bool hides_mps() const { return hides_mps_; }

  /// The command that runs `inner` inside. What stands outside sees none of its environment, which a project chooses.
  Command wrap(const Command& inner) const;

  /// The compiler that nvcc will call inside, for steps with this environment.
  HostTool probe_compiler(const Environment& environment, const std::stop_token& stop) const;

  /// Differs whenever what a build can see of its host does.
  const std::string& digest() const { return digest_; }

  /// Whether the agent may read or delete this path for the steps. They may have left links to the host's files.
  bool holds(const fs::path& path) const;

 private:
  void enter_sandbox(const AgentSettings& settings, const StepNeeds& needs);
  void enter_wrapper(const StepPolicy& policy, const StepNeeds& needs);
  void prove(const StepPolicy& policy, const std::stop_token& stop) const;

  fs::path work_folder_;
  fs::path alias_;
  Strings argv_;  // before the command
  Environment environment_;
  std::string digest_;
  bool hides_mps_ = false;
};

/// Throws if the owner's sandbox or wrapper does not work.
void prove_surroundings(const AgentSettings& settings);

}  // namespace archgrid
