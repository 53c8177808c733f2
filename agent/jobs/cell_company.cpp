#include "agent/jobs/cell_company.hpp"

#include <algorithm>

namespace archgrid {
namespace {

bool lets_build_ahead(const CellAtWork& cell) { return cell.habits.company == Company::builds_ahead; }

bool is_done_building(const CellAtWork& cell) { return cell.stage >= CellStage::awaiting_tests; }

bool has_gone_to_cards(const CellAtWork& cell) { return is_done_building(cell) && cell.habits.cards > 0; }

/// Nothing stands for the processor, at which tests without a card take turns.
std::optional<Arch> cards_wanted_by(const CellAtWork& cell) { return cell.habits.cards > 0 ? cell.gpu : std::nullopt; }

CardCounts cards_left_by(std::span<const CellAtWork> cells, CardCounts cards) {
  for (const auto& cell : cells) {
    if (cell.gpu) cards[*cell.gpu] -= cell.habits.cards;
  }
  return cards;
}

bool may_build_beside(const CellAtWork& earlier, const CellAtWork& cell) {
  const auto& cache = cell.habits.object_cache;
  const bool shares_cores = !cache.empty() && cache == earlier.habits.object_cache;
  return is_done_building(earlier) || (shares_cores && cell.habits.build_name != earlier.habits.build_name);
}

}  // namespace

std::optional<Opening> opening_beside(std::span<const CellAtWork> cells, const CardCounts& cards, int most_ahead) {
  if (cells.empty()) return Opening();
  const auto bars_all = [](const CellAtWork& cell) {
    return cell.stage < CellStage::building || cell.habits.company == Company::none ||
           (cell.stage == CellStage::building && cell.habits.object_cache.empty());
  };
  if (std::ranges::any_of(cells, bars_all)) return std::nullopt;

  Opening opening;
  const auto cards_left = cards_left_by(cells, cards);
  for (const auto& [capability, count] : cards_left) {
    if (count <= 0) opening.busy_capabilities.push_back(capability);
  }
  const auto testing = std::ranges::count(cells, CellStage::testing, &CellAtWork::stage);
  const auto ahead = std::ssize(cells) - std::max<std::ptrdiff_t>(testing, 1);
  const bool may_build_ahead = ahead < most_ahead && std::ranges::all_of(cells, lets_build_ahead);
  const bool has_free_card =
      opening.busy_capabilities.size() < cards_left.size() && std::ranges::all_of(cells, has_gone_to_cards);
  if (may_build_ahead) opening.builds_ahead = has_free_card ? BuildsAhead::for_busy_cards : BuildsAhead::always;
  return may_build_ahead || has_free_card ? std::optional(opening) : std::nullopt;
}

bool may_start_build(std::span<const CellAtWork> cells, std::size_t index, const CardCounts& cards) {
  const auto& cell = cells[index];
  const auto earlier = cells.first(index);
  if (earlier.empty()) return true;
  if (std::ranges::all_of(cells.first(index + 1), lets_build_ahead))
    return std::ranges::all_of(earlier, [&](const CellAtWork& other) { return may_build_beside(other, cell); });
  // Any other cell starts as if it had not been claimed ahead.
  const auto wanted = cards_wanted_by(cell);
  return std::ranges::all_of(earlier, has_gone_to_cards) && (!wanted || cards_left_by(earlier, cards)[*wanted] > 0);
}

bool may_start_tests(std::span<const CellAtWork> cells, std::size_t index, const CardCounts& cards) {
  const auto& cell = cells[index];
  if (!lets_build_ahead(cell)) return may_start_build(cells, index, cards);
  const auto wanted = cards_wanted_by(cell);
  std::vector<CellAtWork> rivals;
  for (std::size_t other = 0; other < cells.size(); ++other) {
    const auto stage = cells[other].stage;
    const bool is_before = stage == CellStage::testing || (stage == CellStage::awaiting_tests && other < index);
    if (is_before && cards_wanted_by(cells[other]) == wanted) rivals.push_back(cells[other]);
  }
  return rivals.empty() || (wanted && cards_left_by(rivals, cards)[*wanted] >= cell.habits.cards);
}

int usual_cells_ahead(int cores, std::int64_t memory_bytes) {
  constexpr std::int64_t bytes_per_build = std::int64_t{8} << 30;
  const auto by_memory = memory_bytes / bytes_per_build - 1;
  return static_cast<int>(std::clamp<std::int64_t>(std::min<std::int64_t>(cores / 4, by_memory), 1, 7));
}

}  // namespace archgrid
