#pragma once

#include "agent/cards/card_event.hpp"
#include "core/model/outcome.hpp"

namespace archgrid {

/// Adds what the driver reported to the tests' own result. If `fails_on_fault`, a kernel's fault that no test noticed
/// fails the cell; all else is a warning.
void add_card_events(AttemptResult& result, const std::vector<CardEvent>& events, bool fails_on_fault);

}  // namespace archgrid
