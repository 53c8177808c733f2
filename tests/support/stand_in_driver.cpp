#include "tests/support/stand_in_driver.hpp"

#include "core/base/digest.hpp"
#include "core/base/format.hpp"
#include "core/cuda/arch.hpp"
#include "tests/support/locations.hpp"

namespace archgrid::test {
namespace {

using Fault = StandInDriver::Fault;

const char* behaviour_of(Fault fault) {
  switch (fault) {
    case Fault::no_permission: return "4";
    case Fault::not_loaded: return "9";
    case Fault::gpu_lost: return "15";
    case Fault::version_mismatch: return "18";
    case Fault::hang: return "hang";
    case Fault::crash: return "crash";
    default: return "0";
  }
}

}  // namespace

StandInDriver::StandInDriver() : uuid_seed_(random_hex(16)) { set_cards({}); }

void StandInDriver::set_cards(const Strings& capabilities, const std::string& driver_version) {
  capabilities_ = capabilities;
  version_ = driver_version;
  driver_fault_ = Fault::none;
  card_faults_.clear();
  publish();
}

void StandInDriver::set_driver_fault(Fault fault) {
  driver_fault_ = fault;
  publish();
}

void StandInDriver::set_card_fault(int index, Fault fault) {
  card_faults_[index] = fault;
  publish();
}

std::string StandInDriver::uuid_of(int index) const {
  const auto digits = sha256_hex(uuid_seed_ + std::to_string(index));
  return formatted("GPU-{}-{}-{}-{}-{}", digits.substr(0, 8), digits.substr(8, 4), digits.substr(12, 4),
                   digits.substr(16, 4), digits.substr(20, 12));
}

void StandInDriver::add_to(Environment& environment) const {
  auto& search_path = environment["LD_LIBRARY_PATH"];
  search_path = library().parent_path().string() + (search_path.empty() ? "" : ":" + search_path);
  environment["STAND_IN_DRIVER_FILE"] = file();
  environment["STAND_IN_HIDES_PROCESSES"] = "1";
  environment.erase("CUDA_VISIBLE_DEVICES");
}

fs::path StandInDriver::library() { return build_folder() / "stand_in_driver/libnvidia-ml.so.1"; }

void StandInDriver::publish() const {
  auto text = formatted("{} {}\n", version_, behaviour_of(driver_fault_));
  for (int index = 0; index < std::ssize(capabilities_); ++index) {
    const auto fault = card_faults_.contains(index) ? card_faults_.at(index) : Fault::none;
    text += formatted("{} {} {}\n", uuid_of(index), require_arch(capabilities_[index]).number, behaviour_of(fault));
  }
  const auto draft = folder_.path() / "draft";
  write_file(draft, text);
  fs::rename(draft, file());
}

}  // namespace archgrid::test
