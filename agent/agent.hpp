#pragma once

#include "agent/jobs/job_context.hpp"
#include "agent/jobs/workload.hpp"
#include "agent/launchers/launcher.hpp"
#include "agent/spool/spool.hpp"

namespace archgrid {

/// Works on its own machine, for a server elsewhere.
struct Service {};

/// Hands each phase to the Slurm cluster that a file describes.
struct Cluster {
  fs::path site_file;
};

/// What an agent is started for.
using AgentMode = std::variant<Service, Cluster, LocalRun>;

/// Claims cells from one server and works on them.
class Agent {
 public:
  /// Throws InputError if another agent has the data folder.
  Agent(AgentSettings settings, AgentMode mode);

  /// Tells the server what this host has. Throws ApiRefusal if the server refuses it for good, as for a bad token.
  void register_host(const std::stop_token& stop);

  /// Registers, then works until `drain`, which lets the present cells finish, or `stop`, which hands them back.
  /// `stop` never comes without `drain`.
  void work(const std::stop_token& drain, const std::stop_token& stop);

 private:
  void report_inventory(const Inventory& inventory, const std::stop_token& stop);
  std::optional<Assignment> claim(Workload& workload, Turns& turns, const std::stop_token& change,
                                  const std::stop_token& drain);

  const AgentSettings settings_;
  const AgentMode mode_;
  Descriptor folder_lock_;
  std::string agent_id_;
  std::unique_ptr<Launcher> launcher_;
  Spool spool_;
  ApiClient api_;
  std::optional<Inventory> registered_;
  std::string claim_id_;  // kept until it is answered with a cell, as an answer may have been lost
};

}  // namespace archgrid
