#pragma once

#include "core/cuda/arch.hpp"
#include "core/model/demand.hpp"
#include "core/model/inventory.hpp"
#include "core/model/obstacle.hpp"
#include "core/model/source.hpp"
#include "core/model/states.hpp"

namespace archgrid {

/// How one host would serve a cell. Server and agent both work it out, by the same rule.
struct HostMatch {
  std::optional<Obstacle> obstacle;    // none if the host will do
  const Toolkit* toolkit = nullptr;    // points into the inventory; null if the cell needs none
  std::optional<Arch> arch;            // with `native` resolved
  const Compiler* compiler = nullptr;  // points into the inventory; null if the cell names none
  std::optional<Obstacle> shortage;    // of tools, which the cell's setup or image may make up for
};

/// What a host would run, and on whose word.
struct Code {
  Source source;
  Trust trust = Trust::trusted;

  auto operator<=>(const Code&) const = default;
};

/// For a build, and for its tests if the cell gets a card of the capability `gpu`.
HostMatch match_builder(const Demand& demand, const Code& code, const Inventory& inventory,
                        const std::optional<Arch>& gpu);

/// For tests of what another host builds with `toolkit`, a version or a prefix. Libraries are left to the loader, and
/// the match's toolkit is only a place to find them.
HostMatch match_tester(const Demand& demand, const Code& code, const Inventory& inventory, const std::string& toolkit);

/// What keeps a machine from running programs that need this much. An unknown glibc is left to the loader.
std::optional<Obstacle> obstacle_in_platform(const Platform& needed, const Platform& machine);

bool has_target(const Toolkit& toolkit, Arch target);

/// Whether `needs` means by this name a part of CUDA, and not a label.
bool is_part_of_cuda(const std::string& need);

/// What keeps the host from running this code at all.
std::optional<Obstacle> obstacle_to_code(const Code& code, const Inventory& inventory);

/// What stands between this driver and the cell's tests.
std::optional<Obstacle> obstacle_in_driver(const Demand& demand, const std::string& toolkit, const DriverInfo& driver);

/// conda-forge has no compiler before it.
inline constexpr std::string_view oldest_installable_toolkit = "12.0";

/// The release that the cell asks for, or else the most widely used one that knows the target.
std::string toolkit_to_install(const Demand& demand, const std::optional<Arch>& target);

bool is_part_of_cuquantum(const std::string& library);

}  // namespace archgrid
