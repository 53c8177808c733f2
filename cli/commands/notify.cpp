#include <iostream>
#include <thread>
#include "cli/commands/commands.hpp"
#include "cli/options.hpp"
#include "core/base/json.hpp"
#include "core/model/notice.hpp"

namespace archgrid {
namespace {

/// The server takes up a notice within a second, unless it waits for another address to answer.
constexpr std::chrono::seconds patience_for_server(45);

std::vector<Delivery> await_deliveries(const ServerOrDataOptions& store, std::int64_t notice_id) {
  auto api = store.reader(Outage::none);
  for (const auto start = SteadyClock::now(); true; std::this_thread::sleep_for(Milliseconds(200))) {
    const auto answer = parse_json(api(formatted("deliveries?notice={}", notice_id)));
    auto deliveries = required_field<std::vector<Delivery>>(answer, "deliveries");
    if (required_field<bool>(answer, "is_complete")) {
      if (std::ranges::count(deliveries, DeliveryState::pending, &Delivery::state) == 0) return deliveries;
    } else if (SteadyClock::now() - start > patience_for_server) {
      throw std::runtime_error("no server has taken up the trial; it will be sent when one runs on that data folder");
    }
  }
}

int send_trial(const ServerOrDataOptions& store) {
  store.require_either();
  auto deliveries =
      await_deliveries(store, required_field<std::int64_t>(parse_json(store.call("POST", "trial-notices")), "id"));
  if (deliveries.empty())
    throw InputError("the server has no address; give it --notify, or 'notify' in --repositories");
  std::ranges::reverse(deliveries);
  for (const auto& delivery : deliveries) {
    std::cout << formatted("{}: {}{}\n", delivery.recipient, name_of(delivery.state),
                           delivery.problem.empty() ? "" : ": " + delivery.problem);
  }
  return std::ranges::count(deliveries, DeliveryState::failed, &Delivery::state) == 0
             ? 0
             : exit_code_of(Verdict::incomplete);
}

}  // namespace

void add_notify_command(const CommandLine& root) {
  const auto store = std::make_shared<ServerOrDataOptions>();
  const auto command = root.subcommand("notify", "Have the server send a trial message to each of its addresses");
  store->add_to(command);
  command.on_run([store] { return send_trial(*store); });
}

}  // namespace archgrid
