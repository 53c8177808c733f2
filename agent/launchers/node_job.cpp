#include "agent/launchers/node_job.hpp"

#include <cstdlib>

#include "agent/inventory/driver_probe.hpp"
#include "agent/phases/run_phase.hpp"
#include "agent/spool/spooled_log.hpp"
#include "core/base/json.hpp"

namespace archgrid {

// Together, these are the fields of settings.json.
BOOST_DESCRIBE_STRUCT(AgentSettings, (), (data, name, work_root))
BOOST_DESCRIBE_STRUCT(StepPolicy, (), (isolation, network, shared_paths, hidden_paths, wrapper, secrets))
BOOST_DESCRIBE_STRUCT(CardPolicy, (), (shares_cards))

namespace {

std::string text_for_node(const AgentSettings& settings, CardSource card_source) {
  Json json{{"card_source", card_source}, {"longest_wait_ms", settings.cards.longest_wait.count()}};
  write_fields(json, settings);
  write_fields(json, settings.steps);
  write_fields(json, settings.cards);
  return dump_json(json);
}

AgentSettings settings_of_node(const Json& json) {
  AgentSettings settings;
  read_fields(json, settings);
  read_fields(json, settings.steps);
  read_fields(json, settings.cards);
  settings.cards.longest_wait = Milliseconds(json.value("longest_wait_ms", settings.cards.longest_wait.count()));
  return settings;
}

/// Empty if the job has got what its order asks for.
std::string mismatch_of(const DriverInfo& driver, const PhaseOrder& order, const std::string& node,
                        CardSource card_source) {
  const bool is_given = card_source == CardSource::gres;
  if (is_given && environment_value("CUDA_VISIBLE_DEVICES").empty())
    return formatted("Slurm has not set CUDA_VISIBLE_DEVICES on {}, so the job's card is unknown", node);
  Strings names;
  for (const auto& card : driver.cards) names.push_back(formatted("{} ({})", card.name, name_of(card.capability)));
  const auto& gpu = order.cell.tools.gpu;
  const auto wanted = order.cell.planned.demand.gpus.count;
  const auto fitting = std::ranges::count(driver.cards, gpu, &Card::capability);
  if (fitting >= wanted && (!is_given || fitting == std::ssize(names))) return {};
  return formatted("on {} the job got {}, and the cell needs {} of {}{}", node,
                   names.empty() ? "no card" : join(names, " and "), counted(wanted, "card"), name_of(gpu),
                   driver.problem.empty() ? "" : ": " + driver.problem);
}

PhaseResult run_on_given_cards(const AgentSettings& settings, const PhaseOrder& order, const PhaseChannel& channel,
                               CardSource card_source) {
  if (order.takes_cards()) {
    const auto driver = read_driver().info;
    if (auto mismatch = mismatch_of(driver, order, settings.name, card_source); !mismatch.empty()) {
      return {
          AttemptResult{Outcome{.state = CellState::error,
                                .reason = std::move(mismatch),
                                .fix = "Check this card's 'partition', 'type' and 'gres' in the agent's Slurm file.",
                                .evidence = Evidence{.driver = driver.version, .cards = driver.cards}}}};
    }
  }
  HostMonitor monitor(settings);
  PhaseHost host{settings, monitor};
  // A sandbox or container shows only the job's cards, and so numbers them anew.
  if (card_source == CardSource::gres && !settings.steps.isolation && settings.steps.wrapper.empty())
    host.card_selection = environment_value("CUDA_VISIBLE_DEVICES");
  return run_phase(host, order, channel);
}

}  // namespace

void NodeJob::write_order(const AgentSettings& settings, const PhaseOrder& order, CardSource card_source) const {
  write_private_file(folder_ / "settings.json", text_for_node(settings, card_source));
  write_durable_file(folder_ / "order.json", encode(order));
}

void NodeJob::run(const std::stop_token& stop) const {
  // The work folder is no longer fresh. The agent will see that the job was requeued, and start over.
  if (parse_integer(environment_value("SLURM_RESTART_COUNT")).value_or(0) > 0) {
    fs::remove(folder_ / "result.json");
    return;
  }
  const auto written = parse_json(read_file(folder_ / "settings.json"));
  auto settings = settings_of_node(written);
  const auto order = decode<PhaseOrder>(read_file(folder_ / "order.json"));
  settings.name = formatted("node {} of {}", environment_value("SLURMD_NODENAME"), settings.name);
  settings.steps.passed_variables = {"*"};       // the job has only what a login and the site's modules set
  setenv("CUDA_DEVICE_ORDER", "PCI_BUS_ID", 1);  // the order in which Slurm and NVML count
  // Without cgroups, a job sees every core of its node.
  if (const auto cores = environment_value("SLURM_CPUS_ON_NODE"); !cores.empty())
    setenv("ARCHGRID_JOBS", cores.c_str(), 0);

  // A job has one task, and Open MPI (4, and then 5) would start no more ranks than that.
  setenv("OMPI_MCA_rmaps_base_oversubscribe", "1", 0);
  setenv("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe", 0);

  SpooledLog log(log_file());
  log.append(formatted("[archgrid] Slurm job {} on {}\n", environment_value("SLURM_JOB_ID"),
                       environment_value("SLURMD_NODENAME")));
  const auto result = run_on_given_cards(
      settings, order,
      {[&](std::string_view bytes) { log.append(bytes); }, [](const std::string& /*waiting*/) {}, stop, stop, stop},
      written.value("card_source", CardSource::gres));
  log.close();
  if (!stop.stop_requested()) write_durable_file(folder_ / "result.json", encode(result));
}

std::optional<PhaseResult> NodeJob::result() const {
  // Listing the folder makes NFS look again for a file that it has just missed.
  if (paths_matching(folder_, "result.*").empty()) return std::nullopt;
  return decode<PhaseResult>(read_file(folder_ / "result.json"));
}

}  // namespace archgrid
