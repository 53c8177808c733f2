#pragma once

#include <string>

#include "core/model/demand.hpp"
#include "core/model/inventory.hpp"
#include "core/model/source.hpp"
#include "core/model/states.hpp"

namespace archgrid {

/// How one host would serve a cell. Server and agent both work it out, by the same rule.
struct Fit {
  std::string lack;                  // what stands in the way and how to get it; empty if the host will do
  const Toolkit* toolkit = nullptr;  // points into the inventory; null if the cell needs none
  std::string arch;                  // with `native` resolved
};

/// What a host would run, and on whose word.
struct Code {
  Source source;
  Trust trust = Trust::trusted;
};

/// `gpu` is the capability of the card that the cell would use, or empty for none.
Fit fit_to_host(const Demand& demand, const Code& code, const Inventory& inventory, const std::string& gpu);

/// For tests of what another host builds with `toolkit`, a version or a prefix. Libraries are left to the loader, and
/// the fit's toolkit is only a place to find them.
Fit fit_to_tester(const Demand& demand, const Code& code, const Inventory& inventory, const std::string& toolkit);

/// What stands between this driver and the cell's tests; empty if nothing does.
std::string lack_for_running(const Demand& demand, const std::string& toolkit, const DriverReport& driver);

/// The release that the cell asks for, or else the newest major version that knows the target.
std::string toolkit_to_install(const Demand& demand, const std::string& arch);

bool is_part_of_cuquantum(const std::string& library);

/// Whether a card is one that the cell asks for.
bool card_suits(const Demand& demand, const Card& card);

}  // namespace archgrid
