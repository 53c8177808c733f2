#include "core/witness/testimony.hpp"

#include "core/base/json.hpp"

namespace archgrid {

ARCHGRID_JSON(ListedUse, processes, doubt, has_stranger)

Strings symbols_of(const Testimony& testimony) {
  auto symbols = testimony.built_symbols;
  for (const auto& card : testimony.observation.cards) {
    for (const auto& kernel : card.second.kernels) symbols.insert(kernel.first);
  }
  for (const auto& refusal : testimony.observation.refusals) symbols.insert(std::get<std::string>(refusal.first));
  return {symbols.begin(), symbols.end()};
}

}  // namespace archgrid
