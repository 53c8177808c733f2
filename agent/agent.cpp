#include "agent/agent.hpp"

#include "agent/work/cell_job.hpp"
#include "agent/work/work_folder.hpp"
#include "core/base/digest.hpp"
#include "core/base/log.hpp"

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
  if (!fs::exists(file) || fs::is_empty(file)) write_file(file, random_hex(16));
  return read_file(file);
}

}  // namespace

Agent::Agent(AgentSettings settings)
    : settings_(std::move(settings)),
      folder_lock_(lock_data_folder(settings_.data)),
      agent_id_(load_agent_id(settings_.data)),
      monitor_(settings_, agent_id_) {
  remove_abandoned_work_folders(settings_.work_root);
}

void Agent::register_host(const std::stop_token& stop) {
  ApiClient api(settings_.server, ApiClient::forever, stop);
  while (true) {
    try {
      monitor_.refresh(api);
      return;
    } catch (const ApiRefusal& refusal) {
      // The name's holder may be an agent that has just died.
      if (refusal.status() != conflict) throw;
      log_warning(refusal.what());
      sleep_for(std::chrono::seconds(10), stop);
    }
  }
}

void Agent::work(const std::stop_token& drain, const std::stop_token& stop) {
  ApiClient api(settings_.server, ApiClient::forever, drain);
  while (!drain.stop_requested()) {
    try {
      register_host(drain);
      const auto answer =
          api.post("claims?wait_ms=20000", encode(Claim{protocol_version, settings_.name, agent_id_, random_hex(16)}));
      if (!answer.empty()) work_on_cell(settings_, monitor_, decode<Assignment>(answer), stop);
    } catch (const ApiRefusal& refusal) {
      if (refusal.status() != conflict) throw;
      monitor_.forget_registration();
    } catch (const NetworkError&) {
      if (!drain.stop_requested()) throw;
    }
  }
}

}  // namespace archgrid
