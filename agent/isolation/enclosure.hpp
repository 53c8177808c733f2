#pragma once

#include "agent/isolation/bubblewrap.hpp"
#include "agent/settings.hpp"
#include "core/model/states.hpp"
#include "process/process.hpp"

namespace archgrid {

/// Where the steps of one phase run: in a sandbox, in the owner's wrapper, in both, or straight on the host.
class Enclosure {
 public:
  /// Straight on the host.
  Enclosure() = default;

  /// `shared` is what a sandbox must show beside what the owner shares. Tries a command in it, and throws if that does
  /// not work, so that neither a broken sandbox nor a wrapper that swallows its command can speak for the code.
  /// With isolation, steps can be given the work folder under the path `alias`, and one more `writable` folder.
  Enclosure(const AgentSettings& settings, Trust trust, fs::path work_folder, const Paths& shared,
            const Toolkit* toolkit, const std::vector<Card>& cards, const std::stop_token& stop = {},
            fs::path alias = {}, const fs::path& writable = {});

  bool is_open() const { return argv_.empty(); }

  /// The command that runs `inner` inside. What stands outside sees none of its environment, which a project chooses.
  Command around(const Command& inner) const;

  /// Whether the agent may read or delete this path for the steps. They may have left links to the host's files.
  bool holds(const fs::path& path) const;

 private:
  void prove(const std::stop_token& stop) const;

  fs::path work_folder_;
  fs::path alias_;
  Strings argv_;  // before the command
  Environment environment_;
};

/// Throws if the owner's sandbox or wrapper does not work.
void prove_enclosure(const AgentSettings& settings);

}  // namespace archgrid
