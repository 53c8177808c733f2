#include "agent/launchers/slurm_launcher.hpp"

#include <atomic>

#include "agent/cards/host_monitor.hpp"
#include "agent/inventory/compiler_search.hpp"
#include "agent/launchers/slurm_job_watch.hpp"
#include "agent/launchers/slurm_site.hpp"
#include "agent/spool/spool.hpp"
#include "core/base/digest.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

/// A login shell has `module`. The sites' own scripts rarely bear -e, so only the admin's lines are checked.
std::string shell_lines(const std::string& setup, const std::string& toolkit) {
  return formatted("trap 'echo \"failed: $BASH_COMMAND\" >&2; exit 1' ERR\n{}\n{}\n", setup, toolkit);
}

/// By the real path of each nvcc, the lines that load it.
std::map<fs::path, std::string> find_toolkit_lines(const SlurmSite& site, const fs::path& file) {
  std::map<fs::path, std::string> lines_by_nvcc;
  for (const auto& lines : site.toolkits) {
    const auto answer =
        capture_process({.argv = {"bash", "-l", "-c", shell_lines(site.setup, lines) + "echo; command -v nvcc"},
                         .environment = environment_for_jobs()});
    const auto output = split(answer.output, "\n");
    if (!answer.outcome.succeeded() || output.empty())
      throw InputError(
          formatted("{}: toolkits: '{}' gives no nvcc: {}", file.string(), lines, shortened(trim(answer.errors), 500)));
    if (!lines_by_nvcc.emplace(resolved(output.back()), lines).second)
      throw InputError(
          formatted("{}: toolkits: '{}' gives {}, as an earlier entry does", file.string(), lines, output.back()));
  }
  return lines_by_nvcc;
}

class SlurmLauncher : public Launcher {
 public:
  SlurmLauncher(const AgentSettings& settings, const fs::path& site_file, const std::string& agent_id)
      : settings_(settings),
        site_(load_slurm_site(site_file)),
        toolkit_lines_(find_toolkit_lines(site_, site_file)),
        queue_("archgrid-" + sha256_hex(agent_id).substr(0, 8), spool_folder(settings), site_.clusters(), site_.poll) {}

  /// The cards are those that the admin lists. Which one a job really gets is known only on its node.
  Inventory take_inventory() override {
    auto inventory = inventory_of_settings(settings_);
    inventory.driver.version = site_.driver;
    for (const auto& cards : site_.cards) {
      const auto& partition = cards.target.partition;
      const auto name = formatted("{} in {}", cards.type.empty() ? "any card" : cards.type,
                                  partition.empty() ? "the default partition" : "partition " + partition);
      for (int number = 1; number <= cards.per_node; ++number)
        inventory.driver.cards.push_back(
            {formatted("{}-{}-{}", settings_.name, cards.gpu.name(), number), name, cards.gpu});
    }
    const std::lock_guard lock(mutex_);
    inventory.compilers = compilers_.find();
    inventory.toolkits = toolkits_.find();
    // What else the login node has, the compute nodes may lack.
    std::erase_if(inventory.toolkits,
                  [](const Toolkit& toolkit) { return toolkit.origin != "named" && toolkit.origin != "archgrid"; });
    return inventory;
  }

  Inventory get_ready(const std::stop_token& /*stop*/) override {
    auto inventory = take_inventory();
    // An idle agent asks only once, for the jobs that an earlier one has left.
    if (!has_heard_slurm_ || !paths_matching(spool_folder(settings_), "*").empty()) {
      const auto problem = queue_.list()->problem;
      has_heard_slurm_ = problem.empty();
      if (inventory.problem.empty()) inventory.problem = problem;
    }
    return inventory;
  }

  LauncherTraits traits() const override {
    return {.cell_limit = site_.max_jobs, .tests_where_it_builds = false, .has_cache = false, .outlasts_agent = true};
  }

  PhaseResult run(const PhaseOrder& order, const PhaseChannel& channel) override {
    // The folder's name is new for each job, as Slurm remembers ended ones, and the spool uses its numbers again.
    const auto earlier = paths_matching(channel.spool_folder, name_of(order.phase()) + "-*");
    const auto folder = earlier.empty()
                            ? channel.spool_folder / formatted("{}-{}", name_of(order.phase()), random_hex(8))
                            : earlier.front();
    if (earlier.empty()) submit(folder, order, channel);
    return watch_job(queue_, folder, channel);
  }

 private:
  Strings named_toolkits() const {
    auto paths = settings_.toolkit_paths;
    for (const auto& entry : toolkit_lines_) paths.push_back(entry.first);
    return paths;
  }

  /// Null for a phase that takes none.
  const SlurmCards* cards_for(const PhaseOrder& order) const {
    if (!order.takes_cards()) return nullptr;
    const auto& gpu = order.cell.tools.gpu;
    const auto cards = std::ranges::find(site_.cards, gpu, &SlurmCards::gpu);
    if (cards == site_.cards.end()) throw std::runtime_error("the Slurm file has no cards of " + name_of(gpu));
    return &*cards;
  }

  Strings options_for(const PhaseOrder& order) const {
    const auto* cards = cards_for(order);
    if (cards == nullptr) return site_.build.options;
    auto options = cards->target.options;
    const auto count = order.cell.planned.demand.gpus.count;
    if (cards->has_gres)
      options.push_back(formatted("--gres=gpu:{}{}{}", cards->type, cards->type.empty() ? "" : ":", count));
    return options;
  }

  void submit(const fs::path& folder, const PhaseOrder& order, const PhaseChannel& channel) const {
    const auto* cards = cards_for(order);
    if (!fs::create_directory(folder)) throw std::runtime_error(folder.string() + " is in the way");
    NodeJob(folder).write_order(settings_, order,
                                cards == nullptr || cards->has_gres ? CardSource::gres : CardSource::node);
    const auto& toolkit = order.cell.tools.toolkit;
    const auto lines = toolkit_lines_.find(toolkit ? resolved(toolkit->nvcc) : fs::path());
    write_private_file(folder / "job.sh",
                       formatted("#!/bin/bash -l\n{}exec {} node-job {}\n",
                                 shell_lines(site_.setup, lines == toolkit_lines_.end() ? "" : lines->second),
                                 shell_word(program_.string()), shell_word(folder.string())));
    bool has_waited = false;
    while (const auto limit = queue_.submit(folder, options_for(order))) {
      if (!std::exchange(has_waited, true)) channel.tell("waiting until Slurm takes another job: " + *limit);
      if (!sleep_for(site_.poll, channel.stop)) throw std::runtime_error("stopped while waiting to submit a job");
    }
    if (has_waited) channel.tell("");
  }

  const AgentSettings& settings_;
  const SlurmSite site_;
  const std::map<fs::path, std::string> toolkit_lines_;
  const fs::path program_ = fs::read_symlink("/proc/self/exe");
  std::mutex mutex_;
  ToolkitFinder toolkits_{named_toolkits()};
  CompilerFinder compilers_;
  SlurmQueue queue_;
  std::atomic<bool> has_heard_slurm_ = false;
};

}  // namespace

std::unique_ptr<Launcher> make_slurm_launcher(const AgentSettings& settings, const fs::path& site_file,
                                              const std::string& agent_id) {
  return std::make_unique<SlurmLauncher>(settings, site_file, agent_id);
}

}  // namespace archgrid
