#include "agent/jobs/shell_job.hpp"

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "agent/base/host_lack.hpp"
#include "agent/jobs/workspace.hpp"
#include "agent/launchers/shell_launcher.hpp"
#include "agent/spool/spool_entry.hpp"
#include "agent/steps/step_environment.hpp"
#include "core/base/digest.hpp"
#include "core/base/format.hpp"
#include "core/base/secret_masker.hpp"
#include "core/matrix/bundled.hpp"
#include "core/model/host.hpp"
#include "core/placement/placement.hpp"

namespace archgrid {
namespace {

Source source_of_shell(const ShellJob& job) {
  if (const auto* snapshot = job.local_run.snapshot) return snapshot->source;
  return {SourceKind::bundled, job.matrix.source, bundled_suite(job.matrix.source).digest};
}

/// By the server's rules, in a fleet of this machine alone. A shell is neither carried nor rehearsed.
Placement place_shell(Demand demand, const Source& source, const std::string& name, const Inventory& inventory) {
  demand.is_carried = false;
  demand.rehearse = RehearseMode::off;
  Host host{.name = name, .online = true, .inventory = inventory};
  for (const auto& card : inventory.driver.cards) host.cards.push_back({card});
  return place({.demand = demand, .code = Code{source}}, {host});
}

class ShellWork {
 public:
  ShellWork(const AgentSettings& settings, const ShellJob& job, const std::stop_token& stop)
      : settings_(settings), job_(job), stop_(stop), launcher_(settings, job.output) {}

  int run() {
    const auto placement = place_shell(demand_, source_, settings_.name, launcher_.take_inventory());
    const auto gpu = placement.takers.empty() ? std::nullopt : placement.takers.begin()->second;
    if (!gpu && demand_.arch.is_native()) throw std::runtime_error(describe(placement));

    JobContext context{settings_, launcher_, job_.local_run, stop_};
    SpoolEntry entry(settings_.data, assignment_on(gpu));
    Turns turns;
    Turns::Seat seat(turns, gpu);
    Workspace workspace(context, entry, seat, stop_);
    if (!demand_.image.empty()) note("getting the image " + demand_.image);
    workspace.prepare_to_build(FolderKey::project);
    if (job_.local_run.kept_folders != nullptr) note("kept: " + workspace.cell().folders.work.string());
    if (job_.start == ShellStart::built && !job_.matrix.recipe.build.empty()) build(workspace);
    if (!gpu && demand_.tests_on_card()) note("the shell has no card: " + lack_of_card(placement));
    workspace.test(log_, BuiltOn::this_machine);
    return launcher_.exit_code();
  }

 private:
  void note(std::string_view text) const { log_(formatted("[archgrid] {}\n", text)); }

  Assignment assignment_on(const std::optional<Arch>& gpu) const {
    return {.job = WholeJob{gpu},
            .source = source_,
            .matrix_digest = sha256_hex(job_.matrix.canonical_text),
            .matrix_text = job_.matrix.canonical_text,
            .selection = job_.selection,
            .values = job_.cell.values};
  }

  std::string lack_of_card(const Placement& placement) const {
    if (placement.kind != Placement::Kind::ready) return describe(placement);
    const auto& capability = demand_.gpus.capability;
    return formatted("{} has none {}", settings_.name, capability ? "of " + capability->name() : "for this cell");
  }

  void build(Workspace& workspace) const {
    const auto outcome = workspace.build(log_, Destination::same_machine).outcome;
    if (stop_.stop_requested()) throw std::runtime_error("interrupted before the shell opened");
    if (outcome.state == CellState::built) return;
    note(formatted("the build failed ({}): {}", name_of(outcome.state), outcome.reason));
    if (!outcome.fix.empty()) note("fix: " + outcome.fix);
  }

  const AgentSettings& settings_;
  const ShellJob& job_;
  std::stop_token stop_;
  ShellLauncher launcher_;
  const Demand& demand_ = job_.cell.demand;
  const Source source_ = source_of_shell(job_);
  SecretMasker masker_ = masker_for(settings_);
  // Steps and notes end with a newline, after which the masker holds nothing back.
  const OutputSink log_ = [this](std::string_view bytes) { job_.log(masker_.feed(bytes)); };
};

}  // namespace

int do_shell_job(const AgentSettings& settings, const ShellJob& job, const std::stop_token& stop) {
  try {
    return ShellWork(settings, job, stop).run();
  } catch (const LackingHost& lacking) {
    const auto fix = lacking.lack().fix();
    throw std::runtime_error(masker_for(settings).mask(lacking.what() + (fix.empty() ? "" : ". " + fix)));
  }
}

}  // namespace archgrid
