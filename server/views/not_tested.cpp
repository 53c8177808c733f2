#include "server/views/not_tested.hpp"

#include <algorithm>
#include <set>

#include "core/base/first_few.hpp"
#include "core/base/version.hpp"
#include "core/cuda/card_models.hpp"
#include "server/views/stored_matrix.hpp"

namespace archgrid {

namespace {

using Passes = std::vector<const Cell*>;

constexpr std::size_t max_named_combinations = 5;

std::string listed(const std::set<std::string>& names) { return join({names.begin(), names.end()}, " and "); }

/// What is left of a combination when any card may run it.
Values without_card(Values values) {
  for (const auto* key : {"arch", "gpu", "needs"}) values.erase(key);
  return values;
}

/// Those of the matrix file that have no pass on the card, although they may have one elsewhere.
Strings other_combinations(Connection& connection, const CardQuestion& question, const Passes& passes,
                           const Board& board) {
  const auto combinations = combinations_in_file(connection, board.latest_run_id);
  const CellNames names(combinations, board.keys);
  std::set<Values> seen;
  for (const Cell* cell : passes) seen.insert(without_card(cell->values));
  const auto asked_toolkit = major_minor(question.toolkit);
  Strings others;
  for (const auto& combination : combinations) {
    const auto values = without_card(combination);
    const auto toolkit = value_of(values, "toolkit");
    const bool is_asked = version_starts_with(toolkit, asked_toolkit) || version_starts_with(asked_toolkit, toolkit);
    if (is_asked && value_of(values, "gpus") != "0" && seen.insert(values).second) others.push_back(names.of(values));
  }
  return first_few(std::move(others), max_named_combinations);
}

void add_other_machines(const CardQuestion& question, const Passes& passes, Strings& gaps) {
  std::set<std::string> cards;
  std::set<std::string> toolkits;
  std::set<std::string> drivers;
  for (const Cell* cell : passes) {
    const auto& evidence = cell->outcome.evidence;
    cards.insert(canonical_card_name(evidence.cards.at(0).name));
    if (!evidence.toolkit.empty()) toolkits.emplace(major_minor(evidence.toolkit));
    if (!evidence.driver.empty()) drivers.insert(evidence.driver);
  }
  if (question.model == nullptr) {
    gaps.push_back(formatted("{} cards other than the {}", question.gpu.name(), listed(cards)));
  } else if (!cards.contains(question.model->name)) {
    gaps.push_back(formatted("The {} itself: the tests ran on the {}, which is also an {} card", question.model->name,
                             listed(cards), question.gpu.name()));
  }
  if (question.toolkit.empty() && !toolkits.empty()) gaps.push_back("Toolkits other than CUDA " + listed(toolkits));
  if (drivers.empty()) return;
  const auto is_asked = [&](const std::string& driver) { return version_starts_with(driver, question.driver); };
  if (question.driver.empty()) {
    gaps.push_back("Drivers other than " + listed(drivers));
  } else if (std::ranges::none_of(drivers, is_asked)) {
    gaps.push_back(formatted("Driver {}: the tests ran with {}", question.driver, listed(drivers)));
  }
}

void add_code_that_did_not_run(const Passes& passes, Strings& gaps) {
  std::int64_t skipped = 0;
  std::int64_t idle_kernels = 0;
  for (const Cell* cell : passes) {
    const auto& work = cell->outcome.gpu_work;
    skipped = std::max(skipped, cell->tests.skipped);
    if (has_seen_all(work)) idle_kernels = std::max(idle_kernels, work.kernels_built - work.kernels_run);
  }
  const auto* bound = passes.size() > 1 ? "In each combination, up to " : "";
  if (skipped > 0) gaps.push_back(formatted("{}{}", bound, counted(skipped, "skipped test")));
  if (idle_kernels > 0) gaps.push_back(formatted("{}{} that no test launched", bound, counted(idle_kernels, "kernel")));
}

}  // namespace

Strings what_was_not_tested(Connection& connection, const CardQuestion& question, const CardAnswer& answer,
                            const Board& board) {
  std::set<std::int64_t> ids;
  for (const auto& finding : answer.findings) ids.insert(finding.cell_id);
  Passes passes;
  for (const auto& cell : board.cells) {
    if (ids.contains(cell.id)) passes.push_back(&cell);
  }
  Strings gaps;
  if (board.is_behind(*passes.at(0))) {
    gaps.push_back(formatted("The latest {}, {:.7}: these passes are from {:.7}", name_of(board.source().kind),
                             board.source().digest, board.run_of(*passes[0]).source.digest));
  }
  if (const auto others = other_combinations(connection, question, passes, board); !others.empty())
    gaps.push_back("Other combinations of the matrix: " + join(others, "; "));
  add_other_machines(question, passes, gaps);
  add_code_that_did_not_run(passes, gaps);
  return gaps;
}

}  // namespace archgrid
