#pragma once

#include "core/base/files.hpp"
#include "core/model/inventory.hpp"

namespace archgrid {

/// Whether the toolkit has one that knows the card and runs on the driver.
bool has_cupti_for(const Toolkit& toolkit, const Card& card, const DriverVersion& driver);

/// The CUPTI for a process that has loaded none; empty if the host has none that fits. The cell's own comes first, as
/// that is the one which its programs would load later. Then comes a bundle's, and then the newest that the driver
/// runs.
fs::path choose_cupti(const Toolkit* own, const fs::path& bundle_libraries, const std::vector<Toolkit>& toolkits,
                      const Card& card, const DriverVersion& driver);

}  // namespace archgrid
