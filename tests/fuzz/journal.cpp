#include <cstdlib>

#include "core/base/json.hpp"
#include "core/witness/findings.hpp"
#include "tests/fuzz/fuzz_target.hpp"

void archgrid::test::fuzz(std::string_view bytes) {
  Testimony testimony{.lent_cards = {Card{.uuid = "GPU-00000000-0000-0000-0000-000000000000"}}, .built_symbols = {"k"}};
  testimony.observation.add_journal(bytes);
  testimony.observation.add_journal(bytes);
  for (const auto& symbol : symbols_of(testimony)) testimony.names[symbol] = name_kernel(symbol, "");
  const auto findings = weigh_testimony(testimony);
  // The server would refuse these.
  if (findings.work.launches < 0 || findings.work.launches > max_work_count) std::abort();
  for (const auto& kernel : findings.kernels) {
    if (kernel.name.empty() || std::max(kernel.name.size(), kernel.family.size()) > max_kernel_name_bytes) std::abort();
  }
}
