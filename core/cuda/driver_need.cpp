#include "core/cuda/driver_need.hpp"

#include "core/base/format.hpp"
#include "core/base/version.hpp"
#include "core/cuda/knowledge.hpp"

namespace archgrid {

DriverNeed::DriverNeed(std::string_view cuda, std::string number)
    : cuda_(cuda), number_(std::move(number)), is_past_tables_(number_.empty()) {}

DriverNeed DriverNeed::of_machine_code(std::string_view toolkit) {
  if (toolkit.empty()) return {};
  // It is the same for every release of one major version.
  const auto major_number = major_of(toolkit);
  for (const auto& release : toolkit_releases()) {
    if (version_starts_with(release.version, major_number)) return {major_number + ".0", release.minimum_driver};
  }
  return is_past_known_toolkits(toolkit) ? DriverNeed(major_number + ".0", "") : DriverNeed();
}

DriverNeed DriverNeed::of_ptx_from(std::string_view toolkit) {
  if (const auto* release = find_toolkit_release(toolkit)) return {release->version, release->full_driver};
  return is_past_known_toolkits(toolkit) ? DriverNeed(major_minor(toolkit), "") : of_machine_code(toolkit);
}

DriverNeed DriverNeed::of_ptx_version(std::string_view ptx_version, std::string_view writer) {
  if (compare_versions(ptx_version, toolkit_releases().front().ptx_version) < 0) return {};
  for (const auto& release : toolkit_releases()) {
    if (compare_versions(release.ptx_version, ptx_version) >= 0) return of_ptx_from(release.version);
  }
  return {is_past_known_toolkits(writer) ? major_minor(writer) : "", ""};
}

IsMet DriverNeed::met_by(const DriverVersion& driver) const {
  const bool are_both_told = !driver.cuda.empty() && !cuda_.empty();
  if (driver.number.empty() || (are_both_told && compare_versions(driver.cuda, cuda_) >= 0)) return IsMet::yes;
  if (!is_past_tables_) return compare_versions(driver.number, major_of(number_)) >= 0 ? IsMet::yes : IsMet::no;
  const bool is_driver_past_tables = driver.cuda.empty()
                                         ? compare_versions(major_of(driver.number), newest_driver_branch()) > 0
                                         : is_past_known_toolkits(driver.cuda);
  return is_driver_past_tables && !are_both_told ? IsMet::unknown : IsMet::no;
}

std::string DriverNeed::describe() const {
  if (!is_past_tables_) return formatted("driver {} or newer", number_);
  return cuda_.empty() ? "a driver newer than " + newest_driver_branch() : "a driver for CUDA " + cuda_;
}

std::string newest_driver_branch() { return major_of(toolkit_releases().back().full_driver); }

}  // namespace archgrid
