#include "witness/cards.hpp"

#include <algorithm>

#include "witness/journal.hpp"
#include "witness/libraries.hpp"
#include "witness/other_tools.hpp"
#include "witness/table.hpp"

namespace archgrid::witness {
namespace {

struct Block {
  journal::Card* card;
  std::uint64_t bytes;
};

Table<journal::Card*> cards_by_device;
Table<journal::Card*> cards_by_context;
Table<Block> blocks_by_address;

journal::Card* current_card() {
  int device = 0;
  journal::Card card{};
  if (driver.call("cuCtxGetDevice", &device) != cuda_success ||
      driver.call("cuDeviceGetUuid_v2", &card.uuid, device) != cuda_success)
    return nullptr;
  auto* known = cards_by_device.find_or_add(device);
  if (known == nullptr) return nullptr;
  if (*known == nullptr) *known = add_entry(card);
  return *known;
}

/// Returns its size, or zero if it is not known.
std::uint64_t remove_block(std::uint64_t address) {
  const auto* found = blocks_by_address.find(address);
  if (found == nullptr) return 0;
  const auto block = *found;
  block.card->memory_bytes -= block.bytes;
  blocks_by_address.erase(address);
  return block.bytes;
}

void add_block(const Call& call, std::uint64_t address, std::uint64_t bytes) {
  remove_block(address);
  auto* card = card_of(call);
  auto* block = card == nullptr ? nullptr : blocks_by_address.find_or_add(address);
  if (block == nullptr) return;
  *block = {card, bytes};
  card->memory_bytes += bytes;
  card->peak_memory_bytes = std::max(card->peak_memory_bytes, card->memory_bytes);
}

}  // namespace

journal::Card* card_of(const Call& call) {
  auto* known = cards_by_context.find_or_add(call.context_id);
  if (known == nullptr) return nullptr;
  if (*known == nullptr) *known = current_card();
  return *known;
}

void note_context(const Call& /*call*/) {
  journal_header().has_context = 1;
  if (uses_other_api()) note_gap(journal::Gap::other_api);
}

/// Which blocks were that context's is not known, so all are forgotten: the peak may then be too low, but not too high.
void note_end_of_context(const Call& /*call*/) {
  blocks_by_address.for_each([](const Block& block) { block.card->memory_bytes = 0; });
  blocks_by_address.clear();
  cards_by_context.clear();
}

void note_copy(const Call& call) {
  if (auto* card = card_of(call)) ++card->copies;
}

void note_allocation(const Call& call) {
  const auto& allocation = call.as<Allocation>();
  add_block(call, *allocation.address, allocation.bytes);
}

void note_pitched_allocation(const Call& call) {
  const auto& allocation = call.as<PitchedAllocation>();
  add_block(call, *allocation.address, *allocation.pitch * allocation.height);
}

void note_mapping(const Call& call) { add_block(call, call.as<Mapping>().address, call.as<Mapping>().bytes); }

void note_release(const Call& call) { remove_block(call.as<std::uint64_t>()); }

/// One call may undo several mappings that lie side by side.
void note_unmapping(const Call& call) {
  const auto& range = call.as<Mapping>();
  for (std::uint64_t offset = 0; offset < range.bytes;) {
    const auto bytes = remove_block(range.address + offset);
    if (bytes == 0) return;
    offset += bytes;
  }
}

}  // namespace archgrid::witness
