#include "agent/witness/cupti_choice.hpp"

#include "agent/inventory/host_environment.hpp"
#include "core/base/version.hpp"

namespace archgrid {

bool has_cupti_for(const Toolkit& toolkit, const Card& card, const DriverVersion& driver) {
  return !toolkit.cupti.empty() && contains(toolkit.capabilities, name_of(card.capability)) &&
         !DriverNeed::of_machine_code(toolkit.version).rules_out(driver);
}

fs::path choose_cupti(const Toolkit* own, const fs::path& bundle_libraries, const std::vector<Toolkit>& toolkits,
                      const Card& card, const DriverVersion& driver) {
  const auto fits = [&](const Toolkit& toolkit) {
    return has_cupti_for(toolkit, card, driver) && is_present(toolkit.cupti);
  };
  if (own != nullptr && fits(*own)) return own->cupti;
  if (const auto brought = paths_matching(bundle_libraries, "libcupti.so*"); !brought.empty()) return brought.front();
  const Toolkit* newest = nullptr;
  for (const auto& toolkit : toolkits) {
    if (fits(toolkit) && (newest == nullptr || compare_versions(toolkit.version, newest->version) > 0))
      newest = &toolkit;
  }
  return newest == nullptr ? "" : newest->cupti;
}

}  // namespace archgrid
