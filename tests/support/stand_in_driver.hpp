#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "process/process.hpp"

namespace archgrid::test {

/// Controls the stand-in NVIDIA driver. Running programs see each change the next time that they ask the driver.
class StandInDriver {
 public:
  enum class Fault : std::uint8_t { none, no_permission, not_loaded, gpu_lost, version_mismatch, hang, crash };

  /// A working driver with no cards.
  StandInDriver();

  /// Takes capabilities such as "sm_90", and ends all faults. That card is "Stand-in GPU 90", with 80 GiB.
  void set_cards(const Strings& capabilities, const std::string& driver_version = "580.65.06");
  void set_driver_fault(Fault fault);
  void set_card_fault(int index, Fault fault);

  /// Unique to this object, so that tests never share a card's lock.
  std::string uuid_of(int index) const;

  /// Puts this driver before any real one, and lifts CUDA_VISIBLE_DEVICES.
  void add_to(Environment& environment) const;

  static fs::path library();

 private:
  fs::path file() const { return folder_.path() / "driver"; }
  void publish() const;

  TemporaryFolder folder_;
  std::string uuid_seed_;
  std::string version_;
  Strings capabilities_;
  Fault driver_fault_ = Fault::none;
  std::map<int, Fault> card_faults_;
};

}  // namespace archgrid::test
