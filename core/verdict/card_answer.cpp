#include "core/verdict/card_answer.hpp"

#include <set>

#include "core/base/json.hpp"
#include "core/base/version.hpp"

#include "core/cuda/capability_rules.hpp"
#include "core/cuda/card_models.hpp"
#include "core/cuda/card_names.hpp"
#include "core/cuda/driver_need.hpp"
#include "core/cuda/gencode.hpp"
#include "core/cuda/knowledge.hpp"
#include "core/verdict/rehearsal_text.hpp"

namespace archgrid {

ARCHGRID_JSON(CardFinding, cell_id, values, answer, basis, reason, witnessed)
ARCHGRID_JSON(CardAnswer, answer, basis, reason, notes, not_tested, flags, flags_cell_id, findings)

namespace {

bool was_meant_for(Arch card, const Cell& cell) {
  return cell.demand.gpus.capability == card || cell.outcome.evidence.arch == card;
}

bool was_given(Arch card, const Cell& cell) {
  return !cell.outcome.evidence.cards.empty() && cell.outcome.evidence.cards[0].capability == card;
}

/// The worst of the cell's binaries; empty where their targets do not tell.
std::optional<LoadVerdict> loading_on(Arch card, const Cell& cell) {
  const bool was_inspected_for_it = cell.demand.gpus.capability == card;
  std::optional<LoadVerdict> worst;
  for (const auto& binary : cell.outcome.evidence.binaries) {
    auto verdict = binary.verdict == LoadVerdict::unknown ? LoadVerdict::unknown : LoadVerdict::no_code;
    for (const auto& name : binary.targets) {
      const auto target = parse_arch(name);
      if (target && name.starts_with("sm_") && sass_runs_on(*target, card)) verdict = LoadVerdict::native;
      if (target && name.starts_with("compute_") && ptx_runs_on(*target, card))
        verdict = std::min(verdict, LoadVerdict::jit);
      if (name.starts_with("tile_") || (target && name.starts_with("sm_") && is_unpromised_on(*target, card)))
        verdict = std::min(verdict, LoadVerdict::unknown);
    }
    if (!binary.uniform) {
      if (!was_inspected_for_it || !binary.verdict || binary.verdict > LoadVerdict::jit) return std::nullopt;
      verdict = *binary.verdict;
    }
    worst = std::max(worst.value_or(verdict), verdict);
  }
  return worst == LoadVerdict::unknown ? std::nullopt : worst;
}

class CellReader {
 public:
  CellReader(const CardQuestion& question, const Cell& cell)
      : question_(question), cell_(cell), evidence_(cell.outcome.evidence) {}

  std::optional<CardFinding> finding() const {
    if (cell_.demand.gpus.is_none() || !version_starts_with(evidence_.toolkit, major_minor(question_.toolkit)))
      return std::nullopt;
    const auto gpu = question_.gpu.name();
    const bool has_passed_without_card = cell_.state() == CellState::passed && cell_.outcome.gpu_work.is_idle;
    if (ran_tests(cell_.state()) && was_given(question_.gpu, cell_) && !has_passed_without_card) {
      auto finding = from_tests();
      finding.witnessed = cell_.outcome.gpu_work.witnessed;
      return finding;
    }
    if (auto finding = from_rehearsal()) return finding;
    const bool is_meant_for_it = was_meant_for(question_.gpu, cell_);
    if (is_failure(cell_.state()) && !ran_tests(cell_.state()) && is_meant_for_it) {
      return says(Answer::no, cell_.state() == CellState::wrong_binary ? Basis::inferred : Basis::tested,
                  formatted("The build for {} fails: {}", gpu, cell_.outcome.reason));
    }
    return cell_.state() == CellState::passed || cell_.state() == CellState::built ? from_code(is_meant_for_it)
                                                                                   : std::nullopt;
  }

 private:
  CardFinding says(Answer answer, Basis basis, const std::string& reason) const {
    return {cell_.id, combination_of(cell_.values), answer, basis, reason + "."};
  }

  std::optional<CardFinding> driver_obstacle(bool needs_jit) const {
    const auto& toolkit = evidence_.toolkit;
    const auto need = needs_jit ? DriverNeed::of_ptx_from(toolkit) : DriverNeed::of_machine_code(toolkit);
    const auto is_met = need.met_by(driver_on(question_.gpu, {question_.driver}));
    const bool has_run_on_it = cell_.state() == CellState::passed && !evidence_.driver.empty() &&
                               compare_versions(question_.driver, major_of(evidence_.driver)) >= 0;
    if (is_met == IsMet::yes || (is_met == IsMet::unknown && has_run_on_it)) return std::nullopt;
    const auto reason =
        formatted("{} from CUDA {} needs {}", needs_jit ? "PTX" : "Code", major_minor(toolkit), need.describe_branch());
    if (is_met == IsMet::no) return says(Answer::no, Basis::inferred, reason);
    return says(Answer::probably, Basis::inferred, reason + "; nvidia-smi shows which CUDA yours supports");
  }

  CardFinding from_tests() const {
    const auto place = formatted("on {}{} with driver {}", common_card_name(evidence_.cards[0].name),
                                 evidence_.jit ? " through JIT" : "", evidence_.driver);
    if (cell_.state() == CellState::failed)
      return says(Answer::no, Basis::tested, formatted("Failed {}: {}", place, cell_.outcome.reason));
    auto reason = formatted("{} passed {}", counted(cell_.tests.passed, "test"), place);
    if (is_mostly_skipped(cell_.tests)) reason += formatted(", but {} were skipped", cell_.tests.skipped);
    if (!cell_.outcome.gpu_work.witnessed) reason += " (not witnessed)";
    if (cell_.measure.fails_by(BreachKind::differs))
      reason += "; but its numbers differ from those of other combinations";
    if (const auto warning = memory_warning(question_.model, cell_.outcome.gpu_work.peak_memory_bytes))
      reason += "; but " + *warning;
    return driver_obstacle(evidence_.jit).value_or(says(Answer::yes, Basis::tested, reason));
  }

  std::optional<CardFinding> from_rehearsal() const {
    const auto& rehearsal = cell_.outcome.rehearsal;
    if (!rehearsal || rehearsal->target != question_.gpu || rehearsal->outcome == RehearsalOutcome::inconclusive)
      return std::nullopt;
    const auto place = formatted("{} as the {}", rehearsal_place(*rehearsal), rehearsal->model);
    const auto* asked = question_.model;
    if (rehearsal->outcome == RehearsalOutcome::failed) {
      const auto* used = find_card_model(rehearsal->model);
      // Memory and multiprocessors differ within a capability.
      const bool is_larger = asked != nullptr && used != nullptr && rehearsal->depends_on_model &&
                             (asked->memory_gib > used->memory_gib || asked->multiprocessors > used->multiprocessors);
      if (is_larger) return std::nullopt;
      return says(rehearsal->is_advisory ? Answer::partly : Answer::no, Basis::rehearsed,
                  formatted("A rehearsal {} failed: {}", place, rehearsal->reason));
    }
    if (const auto warning = memory_warning(asked, rehearsal->peak_memory_bytes))
      return says(Answer::partly, Basis::rehearsed, "In a rehearsal, " + *warning);
    return driver_obstacle(evidence_.jit)
        .value_or(
            says(Answer::probably, Basis::rehearsed, formatted("Rehearsed {}: {}", place, describe(rehearsal->tests))));
  }

  std::optional<CardFinding> from_code(bool is_meant_for_it) const {
    const auto loading = loading_on(question_.gpu, cell_);
    if (!loading) return std::nullopt;
    const auto gpu = question_.gpu.name();
    if (loads_nothing(*loading)) {
      // A build for another card says nothing of one for this card, unless the project chose the targets.
      if (!cell_.demand.arch.is_left_to_project() && !is_meant_for_it) return std::nullopt;
      return says(Answer::no, Basis::inferred, "The build has no code for " + gpu);
    }
    const bool needs_jit = loading == LoadVerdict::jit;
    const auto reason =
        needs_jit ? "The build has PTX that the driver can compile for " : "The build has machine code for ";
    return driver_obstacle(needs_jit).value_or(says(Answer::probably, Basis::inferred, reason + gpu));
  }

  const CardQuestion& question_;
  const Cell& cell_;
  const Evidence& evidence_;
};

/// A failure that never reached the card, and has no known cause, tells as much of its host as of the card.
void doubt_failure_of_host(const Cell& cell, const std::set<std::string>& hosts_with_a_pass, CardFinding& finding) {
  const bool is_unexplained = cell.state() == CellState::failed && !cell.outcome.gpu_work.witnessed &&
                              !cell.outcome.cause && cell.tests.passed == 0;
  if (!is_unexplained || hosts_with_a_pass.empty() || hosts_with_a_pass.contains(cell.host)) return;
  finding.answer = Answer::unknown;
  finding.basis = Basis::unknown;
  finding.reason +=
      " No test has passed on that host, and none was seen to use the card, so the host may be the cause.";
}

/// Builds for other cards count only where nothing was built for this one, or run on it.
std::vector<CardFinding> closest_findings(const CardQuestion& question, const std::vector<Cell>& cells) {
  std::set<std::string> hosts_with_a_pass;
  for (const auto& cell : cells) {
    if (cell.state() == CellState::passed) hosts_with_a_pass.insert(cell.host);
  }
  std::vector<CardFinding> own;
  std::vector<CardFinding> others;
  for (const auto& cell : cells) {
    auto finding = CellReader(question, cell).finding();
    if (!finding) continue;
    doubt_failure_of_host(cell, hosts_with_a_pass, *finding);
    const bool is_own = was_meant_for(question.gpu, cell) || was_given(question.gpu, cell);
    (is_own ? own : others).push_back(*finding);
  }
  return own.empty() ? others : own;
}

/// A real result outranks the rehearsal of the same build.
void drop_outranked_rehearsals(std::vector<CardFinding>& findings) {
  std::set<Values> tested;
  for (const auto& finding : findings) {
    if (finding.basis == Basis::tested) tested.insert(build_values_of(finding.values));
  }
  std::erase_if(findings, [&](const CardFinding& finding) {
    return finding.basis == Basis::rehearsed && tested.contains(build_values_of(finding.values));
  });
}

void conclude(const CardQuestion& question, CardAnswer& result) {
  const auto count = [&](Answer answer) { return std::ranges::count(result.findings, answer, &CardFinding::answer); };
  const auto total = std::ssize(result.findings);
  if (total == 0) {
    result.reason = formatted("No result{} says anything about {}.",
                              question.toolkit.empty() ? "" : " with CUDA " + question.toolkit, question.gpu.name());
    return;
  }
  std::ranges::stable_sort(result.findings, std::greater(),
                           [](const CardFinding& finding) { return finding.answer == Answer::no; });
  result.basis = std::ranges::max(result.findings, {}, &CardFinding::basis).basis;
  if (count(Answer::no) == total) {
    result.answer = Answer::no;
    result.reason = result.findings[0].reason;
  } else if (count(Answer::unknown) > 0 && count(Answer::no) == 0) {
    result.reason = std::ranges::find(result.findings, Answer::unknown, &CardFinding::answer)->reason;
  } else if (count(Answer::no) > 0) {
    result.answer = Answer::partly;
    result.reason =
        formatted("It depends on how you build it: {} of {} combinations will not work.", count(Answer::no), total);
  } else if (const auto doubt = std::ranges::find(result.findings, Answer::partly, &CardFinding::answer);
             doubt != result.findings.end()) {
    result.answer = Answer::partly;
    result.reason = doubt->reason;
  } else if (count(Answer::yes) == total) {
    result.answer = Answer::yes;
    result.reason = total == 1
                        ? result.findings[0].reason
                        : formatted("All {} combinations below passed on an {} card.", total, question.gpu.name());
  } else if (result.basis == Basis::rehearsed) {
    result.answer = Answer::probably;
    result.reason = std::ranges::find(result.findings, Basis::rehearsed, &CardFinding::basis)->reason;
    if (total > 1) result.reason += formatted(" None of the {} combinations below has failed.", total);
  } else {
    result.answer = Answer::probably;
    result.reason =
        formatted("The build has code that your card can load, but {} run on an {} card.",
                  count(Answer::yes) == 0 ? "it has not" : "not every combination has", question.gpu.name());
  }
}

}  // namespace

CardAnswer answer_for_card(const CardQuestion& question, const std::vector<Cell>& cells) {
  CardAnswer result{.findings = closest_findings(question, cells)};
  drop_outranked_rehearsals(result.findings);
  conclude(question, result);
  if (std::ranges::count(result.findings, Basis::rehearsed, &CardFinding::basis) > 0)
    result.notes.emplace_back(rehearsal_caveat);
  const auto obstacle = why_toolkit_cannot_target(question.toolkit, question.gpu);
  const auto need = DriverNeed::of_machine_code(question.toolkit);
  const auto& first_driver = rules_of(question.gpu).first_driver;
  if (!question.driver.empty() && compare_versions(question.driver, first_driver) < 0) {
    result = {Answer::no, Basis::inferred, formatted("The card itself needs driver {} or newer.", first_driver)};
  } else if (need.rules_out(driver_on(question.gpu, {question.driver}))) {
    result = {Answer::no, Basis::inferred, formatted("CUDA {} needs {}.", question.toolkit, need.describe_branch())};
  } else if (obstacle && result.findings.empty()) {
    result = {Answer::no, Basis::inferred, *obstacle + "."};
  } else if (obstacle) {
    result.notes.push_back(*obstacle + ".");
  }
  const auto failed_elsewhere = std::ranges::count_if(cells, [&](const Cell& cell) {
    return cell.state() == CellState::failed &&
           version_starts_with(cell.outcome.evidence.toolkit, major_minor(question.toolkit));
  });
  if (result.answer == Answer::probably && failed_elsewhere > 0)
    result.notes.push_back(formatted("Tests fail in {} on other cards.", counted(failed_elsewhere, "combination")));
  const auto unwitnessed = std::ranges::count_if(
      result.findings, [](const CardFinding& finding) { return finding.answer == Answer::yes && !finding.witnessed; });
  if (unwitnessed > 0) {
    result.notes.push_back(
        formatted("Not witnessed: in {}, the tests had the card, but nothing proves that they used it.",
                  counted(unwitnessed, "combination")));
  }
  const auto ignores_flags = [](const Cell& cell) {
    return cell.state() == CellState::wrong_binary && cell.outcome.cause == Cause::arch_not_in_binary;
  };
  if (obstacle || std::ranges::any_of(cells, ignores_flags)) return result;
  const auto number = question.gpu.bare_name();
  result.flags = {"cmake -DCMAKE_CUDA_ARCHITECTURES=" + number, "nvcc " + gencode_flag(question.gpu),
                  formatted("TORCH_CUDA_ARCH_LIST={}.{}+PTX", question.gpu.number / 10, question.gpu.number % 10)};
  return result;
}

}  // namespace archgrid
