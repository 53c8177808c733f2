#include "agent/carry/bundle_runner.hpp"

#include "agent/carry/arrival.hpp"
#include "core/base/format.hpp"
#include "core/placement/fit.hpp"

namespace archgrid {
namespace {

constexpr std::size_t kept_log_bytes = 512 << 10;  // at each end

/// A capability of which there are enough cards.
std::string capability_for(const Demand& demand, const std::vector<Card>& cards) {
  std::map<std::string, int> counts;
  for (const auto& card : cards) {
    if (!card_suits(demand, card) || (demand.gpus > 1 && is_mig_instance(card))) continue;
    if (++counts[card.capability] == demand.gpus) return card.capability;
  }
  return {};
}

std::string lack_of_cards(const Demand& demand, const DriverReport& driver) {
  const auto wanted = demand.gpu != "any"   ? "of " + demand.gpu
                      : demand.arch.empty() ? "at all"
                                            : "that can run " + demand.arch;
  return formatted("lacks {} {}{}", counted(demand.gpus, "card"), wanted,
                   driver.problem.empty() ? "" : ": " + driver.problem);
}

}  // namespace

BundleRunner::BundleRunner(const AgentSettings& settings, const Bundle& bundle)
    : settings_(settings),
      bundle_(bundle),
      matrix_(parse_matrix(bundle.manifest().origin.matrix_text, "the bundle's matrix")) {}

std::vector<BundleChoice> BundleRunner::choose(const Selection& selection) {
  const auto& manifest = bundle_.manifest();
  auto inventory = launcher_.take_inventory();
  std::vector<BundleChoice> choices;
  for (auto& cell : make_plan(matrix_, {selection.only, manifest.origin.selection.arch, selection.subset}).cells) {
    const auto bundled = std::ranges::find(manifest.cells, cell.values, &BundledCell::values);
    if (bundled == manifest.cells.end()) continue;
    const auto& demand = cell.demand;
    const auto fit = fit_to_tester(demand, {Source{.kind = SourceKind::snapshot}}, inventory,
                                   bundled->artifact.record.evidence.toolkit);
    BundleChoice choice{&*bundled, cell, demand.gpus == 0 ? "" : capability_for(demand, inventory.driver.cards)};
    if (fit.toolkit != nullptr) choice.toolkit = *fit.toolkit;
    choice.lack = demand.gpus > 0 && choice.gpu.empty() ? lack_of_cards(demand, inventory.driver) : fit.lack;
    choices.push_back(std::move(choice));
  }
  if (choices.empty()) throw InputError("the bundle has none of the selected cells");
  return choices;
}

fs::path BundleRunner::folder_of_libraries(const Archive& archive, const std::stop_token& stop) {
  if (std::exchange(unpacked_libraries_, archive.sha256) != archive.sha256)
    bundle_.unpack(archive, libraries_.emplace(settings_.work_root, random_work_folder_name()).path(), stop);
  return libraries_.value().path();
}

ReportedCell BundleRunner::run(const BundleChoice& choice, const PhaseChannel& channel) {
  const auto& bundled = *choice.bundled;
  PhaseOrder order{.phase = Phase::test,
                   .matrix = matrix_,
                   .cell = choice.cell,
                   .trust = Trust::contributed,
                   .gpu = choice.gpu,
                   .arch = choice.cell.demand.arch,
                   .toolkit = choice.toolkit};
  std::optional<WorkFolder> folder;
  take_folder_of(bundled.artifact, settings_, channel, folder, order);
  order.step_folder = order.folder / "source" / bundle_.manifest().step_folder;
  fs::create_directories(order.step_folder);
  bundle_.unpack(bundled.artifact.archive, order.folder / "source", channel.stop);
  if (bundled.libraries) order.library_folder = folder_of_libraries(*bundled.libraries, channel.stop);

  std::string log;
  auto own_channel = channel;
  own_channel.locks = {folder.value().lock().number()};
  own_channel.log = [&](std::string_view bytes) {
    log += bytes;
    if (log.size() > 3 * kept_log_bytes)
      log.replace(kept_log_bytes, log.size() - 2 * kept_log_bytes, "\n[archgrid] a part of this log is left out\n");
  };
  auto report = launcher_.run(order, own_channel).report;
  return {bundled.values, std::move(report.outcome), std::move(report.tests),
          split(masker_for(settings_).mask(log), "\n"), std::move(report.kernels)};
}

}  // namespace archgrid
