#include "agent/cards/card_watch.hpp"

#include <unistd.h>

#include "agent/inventory/driver_probe.hpp"
#include "core/base/line_splitter.hpp"

namespace archgrid {

CardWatch::CardWatch(const std::vector<Card>& cards, std::function<void()> on_hardware_fault) {
  Strings arguments{"watch-cards", "--agent", std::to_string(getpid())};
  for (const auto& card : cards) arguments.insert(arguments.end(), {"--card", card.uuid});
  auto command = driver_child(arguments);
  const auto start_limit = std::exchange(command.timeout, std::chrono::years(1));
  const std::stop_source has_started;
  listener_ = std::jthread(
      [this, command, has_started, on_hardware_fault = std::move(on_hardware_fault)](const std::stop_token& stop) {
        LineSplitter lines([&](std::string_view line) {
          if (line == "listening") has_started.request_stop();
          if (line.starts_with("used {")) use_ = decode<ListedUse>(line.substr(line.find('{')));
          if (!line.starts_with('{')) return;
          const auto event = decode<CardEvent>(line);
          if (!contains(events_, event)) events_.push_back(event);
          if (event.blame == Blame::hardware) on_hardware_fault();
        });
        std::string problem;
        try {
          const auto outcome = run_process(
              command, [&](std::string_view bytes) { lines.feed(bytes); }, stop, [](std::string_view /*errors*/) {});
          if (!stop.stop_requested() || !has_started.stop_requested()) problem = "its listener " + outcome.describe();
        } catch (const std::exception& error) {
          problem = error.what();
        }
        if (!problem.empty()) events_.push_back({command.argv.back(), Blame::unwatched, problem});
        has_started.request_stop();
      });
  sleep_for(start_limit, has_started.get_token());
}

std::vector<CardEvent> CardWatch::finish() {
  listener_ = {};
  return std::move(events_);
}

}  // namespace archgrid
