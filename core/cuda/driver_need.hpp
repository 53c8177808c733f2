#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace archgrid {

/// A driver's two versions.
struct DriverVersion {
  std::string number;  // "580.65.06"; empty for one that is new enough
  std::string cuda;    // "13.0", where its libcuda has told it. With cuda-compat, that is newer than the number implies
};

enum class IsMet : std::uint8_t { yes, no, unknown };

/// What some code asks of a driver. Past the tables there is no number, and only the driver's own word can meet it.
class DriverNeed {
 public:
  /// Any driver meets it.
  DriverNeed() = default;
  static DriverNeed of_machine_code(std::string_view toolkit);
  static DriverNeed of_ptx_from(std::string_view toolkit);
  /// `writer` is the toolkit that made it, where that is known.
  static DriverNeed of_ptx_version(std::string_view ptx_version, std::string_view writer);

  /// Only a driver's branch counts, as updates within one never change which code it reads.
  IsMet met_by(const DriverVersion& driver) const;
  bool rules_out(const DriverVersion& driver) const { return met_by(driver) == IsMet::no; }

  bool is_past_tables() const { return is_past_tables_; }
  /// The oldest driver that meets it; empty if any does, or past the tables.
  const std::string& number() const { return number_; }
  /// Completes "it needs …", as in "driver 580 or newer".
  std::string describe() const;
  /// The same with only the number's branch.
  std::string describe_branch() const { return DriverNeed(cuda_, number_.substr(0, number_.find('.'))).describe(); }

 private:
  DriverNeed(std::string_view cuda, std::string number);

  std::string cuda_;
  std::string number_;
  bool is_past_tables_ = false;
};

/// The newest that the tables know, such as "620".
std::string newest_driver_branch();

}  // namespace archgrid
