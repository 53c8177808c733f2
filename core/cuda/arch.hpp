#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/json_fwd.hpp"

namespace archgrid {

/// A compilation target, or with the plain variant a card's compute capability.
struct Arch {
  enum class Variant : std::uint8_t { plain, exact, family };  // sm_90, sm_90a, sm_100f

  int number = 0;  // 89 for 8.9
  Variant variant = Variant::plain;

  int major_number() const { return number / 10; }
  Arch capability() const { return {number}; }
  std::string bare_name() const;  // "90a"
  std::string name() const { return "sm_" + bare_name(); }

  auto operator<=>(const Arch&) const = default;
};

ARCHGRID_DECLARE_JSON(Arch);

/// Empty for none, as JSON and SQL have it.
inline std::string name_of(const std::optional<Arch>& arch) { return arch ? arch->name() : ""; }

/// Reads sm_89, SM_89, sm89, compute_89, 89, 8.9, 89-real, 8.9+PTX, and the `a` and `f` forms of each.
std::optional<Arch> parse_arch(std::string_view text);

/// Like parse_arch, but throws InputError.
Arch require_arch(std::string_view text);

/// Whether machine code built for `target` loads on `card`.
bool sass_runs_on(Arch target, Arch card);

/// Whether the driver can compile PTX written for `target` for `card`, if it is new enough to read it.
bool ptx_runs_on(Arch target, Arch card);

}  // namespace archgrid

/// None is "", and so is a name that cannot be read.
template <>
struct nlohmann::adl_serializer<std::optional<archgrid::Arch>, void> {
  static void to_json(archgrid::Json& json, const std::optional<archgrid::Arch>& arch);
  static void from_json(const archgrid::Json& json, std::optional<archgrid::Arch>& arch);
};
