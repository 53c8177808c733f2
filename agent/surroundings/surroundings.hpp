#pragma once

#include "agent/base/settings.hpp"
#include "agent/inventory/host_environment.hpp"

#include "agent/surroundings/bubblewrap.hpp"
#include "agent/surroundings/local_image.hpp"
#include "core/model/states.hpp"
#include "process/interactive.hpp"
#include "process/process.hpp"

namespace archgrid {

/// What the steps of one phase must reach, beside what the owner shares.
struct StepNeeds {
  Trust trust = Trust::fork;
  fs::path work_folder;
  fs::path alias;  // a further path of the work folder, which only a sandbox or a container can give
  Paths readable;
  fs::path writable;
  const Toolkit* toolkit = nullptr;
  std::vector<Card> cards;
  const LocalImage* image = nullptr;
  InputKind input = InputKind::none;  // only a shell has any
};

/// Where steps run: straight on the host, in a sandbox, in the owner's wrapper, in both, or else in the cell's image.
class Surroundings {
 public:
  /// Straight on the host.
  Surroundings() = default;
  /// Tries a command in them, and throws if that does not work, so that neither a broken sandbox nor a wrapper that
  /// swallows its command can speak for the code.
  Surroundings(const AgentSettings& settings, const StepNeeds& needs, const std::stop_token& stop = {});

  bool is_host() const { return argv_.empty(); }

  bool is_image() const { return is_image_; }

  /// Whether a daemon may start the steps' processes, which then do not descend from the agent.
  bool may_leave_family() const { return may_leave_family_; }

  /// The variables that an image sets.
  const Environment& image_environment() const { return image_environment_; }

  /// Whether the host's cards have an MPS daemon that these steps may not reach.
  bool hides_mps() const { return hides_mps_; }

  /// The command that runs `inner` inside. What stands outside sees none of its environment, which a project chooses.
  Command wrap(const Command& inner) const;

  /// With the work folder's alias in place of its real path.
  std::string as_seen_inside(std::string text) const;

  /// Where the agent finds what the steps have at this path. On the host, the alias may be another cell's folder.
  fs::path on_host(const fs::path& seen) const;

  /// Makes the links that name the alias relative, so that they lead to the same files on the host.
  void mend_links() const;

  /// Whether the last command that was wrapped has started. If not, its exit code is that of the surroundings.
  bool has_started() const;

  /// Differs whenever what a build can see of its host does.
  const std::string& digest() const { return digest_; }

  /// Whether the agent may read or delete this path for the steps. They may have left links to the host's files.
  bool holds(const fs::path& path) const;

 private:
  SandboxView view_for(const AgentSettings& settings, const StepNeeds& needs);
  void enter(const AgentSettings& settings, const StepNeeds& needs);
  void enter_image(const AgentSettings& settings, const StepNeeds& needs);
  void enter_wrapper(const StepPolicy& policy, const StepNeeds& needs);
  void prove(const StepPolicy& policy, const StepNeeds& needs, const std::stop_token& stop);
  std::string entry_script(const Command& inner) const;

  fs::path work_folder_;
  fs::path alias_;
  Strings argv_;  // starts a shell inside
  Environment environment_;
  std::string digest_;
  Environment image_environment_;
  bool is_image_ = false;
  bool may_leave_family_ = false;
  bool hides_mps_ = false;
};

/// From the output of `env -0`, without what each shell or container sets for itself.
Environment read_environment(std::string_view output);

/// Throws if the owner's sandbox or wrapper does not work.
void prove_surroundings(const AgentSettings& settings);

}  // namespace archgrid
