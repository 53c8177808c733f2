#include "agent/cards/event_listener.hpp"

#include <unistd.h>
#include <csignal>
#include <thread>
#include "agent/cards/card_event.hpp"
#include "agent/cards/process_list.hpp"
#include "agent/inventory/nvml.hpp"
#include "core/base/waiting.hpp"

namespace archgrid {
namespace {

constexpr std::uint64_t double_bit_ecc_event = 0x2;
constexpr std::uint64_t xid_event = 0x8;
constexpr unsigned no_instance = 0xFFFFFFFF;

struct NvmlEvent {
  NvmlDevice device;
  std::uint64_t type;
  std::uint64_t xid;
  unsigned gpu_instance;
  unsigned compute_instance;
};

class Listener {
 public:
  Listener(const Nvml& nvml, const Strings& uuids, const Descriptor& output) : output_(output), nvml_(nvml) {
    nvml_.answers("nvmlEventSetCreate", &events_);
    for (const auto& uuid : uuids) add(uuid);
  }

  /// False if none came.
  bool pass_on_event(unsigned wait_ms) const {
    NvmlEvent event{};
    const int code = is_registered_ ? nvml_.call("nvmlEventSetWait_v2", events_, &event, wait_ms) : nvml_not_supported;
    if (code != nvml_success && code != nvml_timeout) std::this_thread::sleep_for(Milliseconds(wait_ms));
    if (code != nvml_success) return false;
    for (const auto& card : cards_) {
      const auto found = event.type == xid_event ? event_of_xid(card.uuid, event.xid)
                                                 : CardEvent{card.uuid, Blame::hardware, "a double-bit ECC error"};
      if (card.device == event.device && concerns(card, event, found.blame)) tell(found);
    }
    return true;
  }

  /// A card that is lost may send no event, and leave its tests hanging.
  void look_for_lost_cards() const {
    for (const auto& card : cards_) {
      std::array<std::uint64_t, 3> memory{};
      const int code = nvml_.call("nvmlDeviceGetMemoryInfo", card.device, memory.data());
      if (code == nvml_gpu_is_lost || code == nvml_reset_required)
        tell({card.uuid, Blame::hardware, formatted("'{}'", nvml_.call<const char*>("nvmlErrorString", code))});
    }
  }

 private:
  struct Watched {
    std::string uuid;
    NvmlDevice device = nullptr;  // the whole card
    std::optional<MigPlace> place;
  };

  static bool concerns(const Watched& card, const NvmlEvent& event, Blame blame) {
    if (!card.place) return true;
    if (event.gpu_instance == no_instance) return blame != Blame::application;
    if (event.gpu_instance != card.place->gpu_instance) return false;
    // Compute instances share their memory, but not their kernels' faults.
    return blame != Blame::application || event.compute_instance == no_instance ||
           event.compute_instance == card.place->compute_instance;
  }

  /// Others get only the events of the whole card. The file is the driver's capability "mig/monitor".
  static bool may_watch_instances() { return geteuid() == 0 || access("/dev/nvidia-caps/nvidia-cap2", R_OK) == 0; }

  void add(const std::string& uuid) {
    Watched card{uuid};
    nvml_.require("nvmlDeviceGetHandleByUUID", uuid.c_str(), &card.device);
    if (uuid.starts_with("MIG-")) {
      card.place = nvml_.place_of_instance(card.device);
      if (!may_watch_instances())
        tell({uuid, Blame::unwatched, "those of a MIG instance need access to /dev/nvidia-caps/nvidia-cap2"});
      nvml_.require("nvmlDeviceGetDeviceHandleFromMigDeviceHandle", card.device, &card.device);
    }
    // A card without ECC refuses that kind of event.
    if (events_ != nullptr &&
        (nvml_.answers("nvmlDeviceRegisterEvents", card.device, xid_event | double_bit_ecc_event, events_) ||
         nvml_.answers("nvmlDeviceRegisterEvents", card.device, xid_event, events_))) {
      is_registered_ = true;
    } else {
      tell({uuid, Blame::unwatched, "the driver does not report them here"});
    }
    cards_.push_back(card);
  }

  void tell(const CardEvent& event) const { write_all(output_, encode(event) + "\n"); }

  const Descriptor& output_;
  const Nvml& nvml_;
  void* events_ = nullptr;
  bool is_registered_ = false;
  std::vector<Watched> cards_;
};

bool is_termination_pending() {
  sigset_t pending;
  sigpending(&pending);
  return sigismember(&pending, SIGTERM) == 1;
}

}  // namespace

void listen_to_cards(const Strings& uuids, unsigned agent, const Descriptor& output) {
  sigset_t termination;
  sigemptyset(&termination);
  sigaddset(&termination, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &termination, nullptr);
  const Nvml nvml;
  nvml.require("nvmlInit_v2");
  const Listener listener(nvml, uuids, output);
  ProcessCensus census(nvml, uuids, agent);
  write_all(output, "listening\n");
  for (auto next_look = SteadyClock::now(); !is_termination_pending();) {
    listener.pass_on_event(25);
    census.look();
    if (SteadyClock::now() < next_look) continue;
    listener.look_for_lost_cards();
    next_look = SteadyClock::now() + std::chrono::seconds(2);
  }
  while (listener.pass_on_event(25)) {
  }
  write_all(output, formatted("used {}\n", encode(census.result())));
}

}  // namespace archgrid
