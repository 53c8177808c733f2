#pragma once

#include "core/carry/anonymiser.hpp"

namespace archgrid {

/// Hides this machine's names, and its user's login, full name and home folder.
Anonymiser anonymiser_of_own_names();

std::string machine_name();

}  // namespace archgrid
