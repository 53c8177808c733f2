#include "agent/witness/cell_witness.hpp"

#include "agent/steps/test_steps.hpp"
#include "agent/witness/built_kernels.hpp"
#include "agent/witness/cupti_choice.hpp"
#include "agent/witness/readable_names.hpp"

namespace archgrid {
namespace {

/// The kernel gives the first namespace this number.
bool sees_all_processes() {
  std::error_code error;
  return fs::read_symlink("/proc/self/ns/pid", error) == "pid:[4026531836]";
}

}  // namespace

CellWitness::CellWitness(const AgentSettings& settings, WitnessRequest request, const BuildRecord& record,
                         const StepRunner& runner)
    : settings_(settings),
      request_(std::move(request)),
      runner_(runner),
      testimony_{.toolkit = record.evidence.toolkit} {
  if (request_.mode == WitnessMode::off) testimony_.absence = "the matrix says 'witness: off'";
  if (request_.mode != WitnessMode::off) testimony_.built_symbols = built_kernels(record.device_files, runner);
}

void CellWitness::list_kernels(AttemptResult& result) {
  testimony_.absence = "no test ran";
  name_kernels();
  conclude(weigh({.doubt = testimony_.absence}), result);
}

void CellWitness::take_cards(const std::vector<Card>& cards, HostMonitor& monitor) {
  testimony_.lent_cards = cards;
  if (request_.mode == WitnessMode::off) {
    doubt_of_list_ = testimony_.absence;
    return;
  }
  const auto inventory = monitor.take_inventory(std::chrono::hours(1));
  testimony_.host_cards = inventory.driver.cards;
  const auto driver = inventory.driver.versions();
  const auto* own = request_.own_toolkit;
  is_cupti_inside_ = own != nullptr && has_cupti_for(*own, cards.front(), driver);
  if (is_cupti_inside_) {
    cupti_ = own->cupti;
  } else {
    cupti_ = choose_cupti(request_.host_toolkit, request_.bundle_libraries, inventory.toolkits, cards.front(), driver);
  }
  if (!std::ranges::all_of(cards, [&](const Card& card) { return monitor.health().lists_processes(card.uuid); }))
    doubt_of_list_ = "this host's driver does not list the processes that use it, as with MPS, WSL or a container";
  const bool has_containers = !settings_.steps.wrapper.empty() || runner_.surroundings.may_leave_family();
  if (has_containers && !sees_all_processes())
    doubt_of_list_ = "the agent is in a container, and may not see the processes of the containers that it starts";
}

WitnessFolder::CuptiPlace CellWitness::cupti_place() const {
  const bool is_out_of_reach =
      !settings_.steps.wrapper.empty() && !runner_.surroundings.is_image() && !is_cupti_inside_;
  return is_out_of_reach ? WitnessFolder::CuptiPlace::copy : WitnessFolder::CuptiPlace::link;
}

std::string CellWitness::reason_to_stay_out() const {
  return request_.mode == WitnessMode::off ? testimony_.absence : tests_.reason_to_stay_out();
}

AttemptResult CellWitness::run_tests(const FolderSetUp& set_up) {
  if (request_.mode == WitnessMode::off) return run_test_steps(request_.recipe, runner_);
  return tests_.run(cupti_, cupti_place(), set_up, testimony_.observation, testimony_.absence);
}

AttemptResult CellWitness::repeat_tests(const FolderSetUp& set_up) {
  return tests_.run(cupti_, cupti_place(), set_up, testimony_.repeat, testimony_.absence);
}

void CellWitness::name_kernels() {
  testimony_.names = readable_names(symbols_of(testimony_), settings_.work_root, runner_.stop);
}

WitnessFindings CellWitness::weigh(ListedUse listed) {
  testimony_.listed = std::move(listed);
  if (!doubt_of_list_.empty()) testimony_.listed.doubt = doubt_of_list_;
  return weigh_testimony(testimony_);
}

void CellWitness::conclude(WitnessFindings findings, AttemptResult& result) const {
  apply_findings(std::move(findings), request_.mode, result);
  tests_.attribution().mark_tests(testimony_.observation, result);
}

}  // namespace archgrid
