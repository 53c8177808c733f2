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

DriverReport probe_driver() {
  // The kernel follows this link to the running program even after its file is replaced; a resolved path would not.
  const auto child = capture_process({.argv = {"/proc/self/exe", "probe-driver"}, .timeout = time_limit()});
  if (!child.outcome.succeeded()) {
    auto problem = "the query to the NVIDIA driver " + child.outcome.describe();
    if (const auto lines = split(child.errors, "\n"); !lines.empty()) problem += ": " + shortened(lines.back(), 200);
    return {.problem = problem};
  }
  try {
    return decode<DriverReport>(child.output);
  } catch (const InputError& error) {
    return {.problem = formatted("the query to the NVIDIA driver gave no report: {}", error.what())};
  }
}

}  // namespace archgrid
