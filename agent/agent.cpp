#include "agent/agent.hpp"

#include "agent/jobs/checkpoint.hpp"
#include "agent/jobs/jobs.hpp"
#include "agent/launchers/local_launcher.hpp"
#include "agent/launchers/slurm_launcher.hpp"
#include "core/base/digest.hpp"
#include "core/base/format.hpp"
#include "core/base/linked_stop.hpp"
#include "core/base/log.hpp"
#include "core/base/release.hpp"

namespace archgrid {
namespace {

constexpr long conflict = 409;

Descriptor lock_data_folder(const fs::path& data) {
  make_private_folder(data);
  auto lock = try_lock_file(data / "agent.lock");
  if (!lock) throw InputError(formatted("another archgrid agent is using {}", data.string()));
  return std::move(*lock);
}

std::string load_agent_id(const fs::path& data) {
  const auto file = data / "agent-id";
  if (!fs::exists(file) || fs::is_empty(file)) write_durable_file(file, random_hex(16));
  return read_file(file);
}

std::unique_ptr<Launcher> make_launcher(const AgentSettings& settings, const AgentMode& mode,
                                        const std::string& agent_id) {
  if (const auto* cluster = std::get_if<Cluster>(&mode))
    return make_slurm_launcher(settings, cluster->site_file, agent_id);
  const bool is_service = std::holds_alternative<Service>(mode);
  return std::make_unique<LocalLauncher>(settings, is_service ? ProvenCards::all_idle : ProvenCards::only_taken);
}

}  // namespace

Agent::Agent(AgentSettings settings, AgentMode mode)
    : settings_(std::move(settings)),
      mode_(std::move(mode)),
      folder_lock_(lock_data_folder(settings_.data)),
      agent_id_(load_agent_id(settings_.data)),
      launcher_(make_launcher(settings_, mode_, agent_id_)),
      spool_(settings_, launcher_->traits().outlasts_agent),
      api_(settings_.server, ApiClient::forever),
      claim_id_(random_hex(16)) {
  Paths in_use;
  for (const auto& entry : spool_.unfinished()) {
    try {
      in_use.push_back(decode<Checkpoint>(read_file(entry->checkpoint_file())).cell.folders.work);
    } catch (const InputError& error) {
      log_warning(formatted("{} is damaged: {}", entry->checkpoint_file().string(), error.what()));
    }
  }
  remove_abandoned_work_folders(settings_.work_root, in_use);
}

void Agent::register_host(const std::stop_token& stop) { report_inventory(launcher_->take_inventory(), stop); }

void Agent::report_inventory(const Inventory& inventory, const std::stop_token& stop) {
  if (inventory == registered_) return;
  if (!inventory.problem.empty()) log_warning(inventory.problem + "; no work is taken until that ends");
  registered_.reset();
  api_.stop_on(stop);
  while (!registered_) {
    try {
      api_.post("hosts", encode(Registration{protocol_version, settings_.name, agent_id_,
                                             std::string(release_version()), inventory}));
      registered_ = inventory;
    } catch (const ApiRefusal& refusal) {
      // The name's holder may be an agent that has just died.
      if (refusal.status() != conflict) throw;
      log_warning(refusal.what());
      sleep_for(std::chrono::seconds(10), stop);
    }
  }
  api_.doubt_foreign_refusals();
}

/// Also keeps the server's picture of the host true. Returns soon after `change`.
std::optional<Assignment> Agent::claim(Workload& workload, Turns& turns, const std::stop_token& change,
                                       const std::stop_token& drain) {
  // An error should be known before its cell can come back.
  spool_.await_deliveries(std::chrono::seconds(5), drain);
  const auto inventory = launcher_->get_ready(drain);
  report_inventory(inventory, drain);
  const bool is_unwell = !inventory.problem.empty() || !inventory.quarantines.empty();
  const Milliseconds patience =
      std::min<Milliseconds>(std::chrono::seconds(is_unwell ? 5 : 20), settings_.cards.canary_interval);
  const auto limit = launcher_->traits().cell_limit;
  const auto cell_count = workload.size();
  const auto opening = limit ? Opening() : turns.opening(inventory, settings_.cells_ahead);
  if (!opening || (limit && cell_count >= *limit)) {
    sleep_for(patience, change);
    return std::nullopt;
  }
  api_.stop_on(change);
  const Claim claim{protocol_version,  settings_.name,       agent_id_,
                    claim_id_,         Phase::build,         opening->busy_capabilities,
                    spool_.cell_ids(), opening->builds_ahead};
  const auto answer = api_.post(formatted("claims?wait_ms={}", patience.count()), encode(claim));
  if (answer.empty()) return std::nullopt;
  auto assignment = decode<Assignment>(answer);
  claim_id_ = random_hex(16);
  launcher_->lift_quarantines(assignment.lifted_quarantines);
  return assignment;
}

void Agent::work(const std::stop_token& drain, const std::stop_token& stop) {
  const auto* local_run = std::get_if<LocalRun>(&mode_);
  JobContext context{settings_, *launcher_, local_run != nullptr ? *local_run : LocalRun(), drain};
  Turns turns;
  Workload workload(turns);
  const std::stop_callback on_drain(drain, [&] { turns.wake(); });
  const auto start = [&](const std::shared_ptr<SpoolEntry>& entry) {
    workload.start(gpu_of(entry->assignment().job), [&, entry](const std::stop_token& own_stop, Turns::Seat& seat) {
      do_job(context, *entry, seat, LinkedStop{own_stop, stop}.token());
    });
  };
  for (const auto& entry : spool_.unfinished()) start(entry);
  for (auto change = turns.next_change(); !drain.stop_requested(); change = turns.next_change()) {
    try {
      const auto assignment = claim(workload, turns, change, drain);
      if (!assignment) continue;
      start(spool_.add(*assignment));
      if (!launcher_->traits().cell_limit)
        sleep_for(std::chrono::seconds(20), change);  // nothing else starts until its source is read
    } catch (const ApiRefusal& refusal) {
      if (refusal.status() != conflict) throw;
      registered_.reset();
      claim_id_ = random_hex(16);
    } catch (const NetworkError&) {
      if (!change.stop_requested() && !drain.stop_requested()) throw;
    } catch (const std::runtime_error&) {
      if (!drain.stop_requested()) throw;
    }
  }
  for (auto change = turns.next_change(); !workload.is_empty(); change = turns.next_change())
    sleep_for(std::chrono::hours(1), change);
  if (!spool_.await_deliveries(std::chrono::minutes(1), stop) && !spool_.await_deliveries(std::chrono::seconds(3), {}))
    log_warning("some results have not reached the server; they are kept, and will be sent at the next start");
}

}  // namespace archgrid
