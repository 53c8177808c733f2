#pragma once

#include "core/model/run.hpp"

namespace archgrid {

/// Markdown to paste into a bug tracker. It names neither the host nor its cards' UUIDs.
std::string bug_report(const Run& run, const Cell& cell);

}  // namespace archgrid
