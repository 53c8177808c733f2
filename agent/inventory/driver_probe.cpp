#include "agent/inventory/driver_probe.hpp"

#include "agent/inventory/host_environment.hpp"
#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "process/process.hpp"

namespace archgrid {
namespace {

/// Generous, because without persistence mode the driver wakes every card first.
std::chrono::seconds time_limit() {
  const auto text = environment_value("ARCHGRID_DRIVER_TIMEOUT_S");
  if (text.empty()) return std::chrono::seconds(45);
  const auto seconds = parse_integer(text);
  if (!seconds || *seconds < 1 || *seconds > 3600) {
    throw InputError(formatted("ARCHGRID_DRIVER_TIMEOUT_S is '{}'; give 1 to 3600 seconds", shortened(text, 40)));
  }
  return std::chrono::seconds(*seconds);
}

}  // namespace

Command driver_child(const Strings& arguments) {
  // The kernel follows this link to the running program even after its file is replaced; a resolved path would not.
  Command command{.argv = {"/proc/self/exe"}, .timeout = time_limit()};
  command.argv.insert(command.argv.end(), arguments.begin(), arguments.end());
  return command;
}

std::string describe_failure(const CapturedProcess& child) {
  const auto lines = split(child.errors, "\n");
  return child.outcome.describe() + (lines.empty() ? "" : ": " + shortened(lines.back(), 200));
}

DriverReading read_driver() {
  const auto child = capture_process(driver_child({"probe-driver"}));
  // A library with no card behind it fails at once, and neither hangs nor crashes.
  if (!child.outcome.succeeded())
    return failed_reading("the query to the NVIDIA driver " + describe_failure(child), true);
  try {
    return decode<DriverReading>(child.output);
  } catch (const InputError& error) {
    return failed_reading(formatted("the query to the NVIDIA driver gave no report: {}", error.what()), true);
  }
}

}  // namespace archgrid
