#include "agent/inventory/container_runtime.hpp"

#include "agent/inventory/host_environment.hpp"
#include "process/process.hpp"

namespace archgrid {

std::optional<InstalledRuntime> find_container_runtime(const ImagePolicy& policy) {
  for (const auto kind : policy.runtimes) {
    const auto program = find_program(name_of(kind), environment_value("PATH"));
    if (!program.empty()) return InstalledRuntime{kind, fs::absolute(program)};
  }
  return std::nullopt;
}

}  // namespace archgrid
