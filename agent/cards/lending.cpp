#include "agent/cards/lending.hpp"

#include <sched.h>

#include <cstdlib>
#include <set>

#include "agent/inventory/driver_probe.hpp"
#include "core/base/errors.hpp"
#include "core/base/files.hpp"
#include "core/base/format.hpp"

namespace archgrid {

void lend_only_cards(const Strings& cards) {
  if (cards.empty()) return;
  std::set<std::string> entries;
  for (const auto& entry : split(join(cards, ","), ", ")) entries.insert(entry);
  if (entries == std::set<std::string>{"none"}) entries.clear();
  const auto selection = join({entries.begin(), entries.end()}, ",");
  setenv("CUDA_VISIBLE_DEVICES", selection.c_str(), 1);
  const auto driver = read_driver();
  if (driver.info.problem.empty() && (driver.names_unknown_card || (driver.info.cards.empty() && !entries.empty())))
    throw InputError(
        formatted("--card {}: this host has no such cards; 'archgrid doctor' lists those that it has", selection));
}

void lend_only_cores(std::int64_t count) {
  if (count == 0) return;
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) throw_errno("cannot count the cores");
  // The first cores are left to the owner.
  for (int core = 0; CPU_COUNT(&cores) > count; ++core) CPU_CLR(core, &cores);
  if (sched_setaffinity(0, sizeof cores, &cores) != 0) throw_errno("cannot limit the cores");
}

}  // namespace archgrid
