#include "cli/interruption.hpp"

#include <csignal>
#include <cstdlib>
#include <thread>

#include "core/base/waiting.hpp"

namespace archgrid {
namespace {

struct Stops {
  std::stop_source drain;
  std::stop_source interruption;
};

Stops watch_signals(bool term_drains) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  Stops stops;
  std::thread([signals, stops, term_drains] {
    int number = 0;
    const auto wait_for_another = [&] {
      // `timeout`, and some shells, send one signal twice: to the process, and to its group.
      for (const auto last = SteadyClock::now();
           sigwait(&signals, &number) == 0 && SteadyClock::now() - last < Milliseconds(200);) {
      }
    };
    sigwait(&signals, &number);
    stops.drain.request_stop();
    if (term_drains && number == SIGTERM) wait_for_another();
    stops.interruption.request_stop();
    wait_for_another();
    std::_Exit(128 + number);
  }).detach();
  return stops;
}

const Stops& stops(bool term_drains) {
  static const auto watched = watch_signals(term_drains);
  return watched;
}

}  // namespace

std::stop_token interruption() { return stops(false).interruption.get_token(); }

std::stop_token drain_request() { return stops(true).drain.get_token(); }

void wait_for_interruption() {
  while (sleep_for(std::chrono::hours(1), interruption())) {
  }
}

}  // namespace archgrid
