#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "core/cuda/arch.hpp"
#include "core/model/messages.hpp"

namespace archgrid {

// The rules for which cells of one machine work side by side.

/// What may start while a cell is under way.
enum class Company : std::uint8_t {
  none,
  for_free_cards,  // once it is on its cards, a cell for another card
  builds_ahead     // also the builds of cells like itself, whose tests must wait
};

/// What is known of a cell once its source is read.
struct CellHabits {
  Company company = Company::none;
  int cards = 0;
  std::string object_cache;  // builds with the same one share the cores; empty if it has none
  std::string build_name;    // a cell with the same one would make the same build
};

enum class CellStage : std::uint8_t { preparing, awaiting_build, building, awaiting_tests, testing };

struct CellAtWork {
  std::optional<Arch> gpu;
  CellStage stage = CellStage::preparing;
  CellHabits habits;
};

/// The healthy cards of each capability.
using CardCounts = std::map<Arch, int>;

/// What a claim may ask for.
struct Opening {
  std::vector<Arch> busy_capabilities;
  BuildsAhead builds_ahead = BuildsAhead::never;
};

/// Nothing if no further cell may be claimed. Progress of the cells never closes an opening, since the server may
/// already have answered a claim that was cut short.
std::optional<Opening> opening_beside(std::span<const CellAtWork> cells, const CardCounts& cards, int most_ahead);

/// `cells` are in the order of their claims.
bool may_start_build(std::span<const CellAtWork> cells, std::size_t index, const CardCounts& cards);
bool may_start_tests(std::span<const CellAtWork> cells, std::size_t index, const CardCounts& cards);

/// How many cells a machine builds ahead unless its owner says.
int usual_cells_ahead(int cores, std::int64_t memory_bytes);

}  // namespace archgrid
