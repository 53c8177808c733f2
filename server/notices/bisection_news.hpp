#pragma once

#include "server/store/database.hpp"

namespace archgrid {

/// Puts the answer of each bisection that has ended in the notice that awaits it, or else in one of its own, and has
/// the comments of its pull requests written again.
void tell_bisections(Database& database);

}  // namespace archgrid
