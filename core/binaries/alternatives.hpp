#pragma once

#include <cstddef>
#include <vector>

#include "core/binaries/loading.hpp"

namespace archgrid {

/// The libraries of a package that are for one toolkit, where it has the same ones for another toolkit too. They
/// are indexes of binaries.
using Alternative = std::vector<std::size_t>;

/// A program loads one of them.
using Alternatives = std::vector<Alternative>;

/// Binaries are alternatives if their paths differ only in the number of a toolkit: one after "cuda" or "cu", or that
/// of the toolkit that made them.
std::vector<Alternatives> find_alternatives(const std::vector<Inspection>& inspections);

/// Each release that `toolkits` names, also within an entry such as "12.8 or 12.9".
Strings possible_makers(const InspectedBinary& binary);

}  // namespace archgrid
