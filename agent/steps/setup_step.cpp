#include "agent/steps/setup_step.hpp"

#include <re2/re2.h>

#include "agent/base/host_lack.hpp"
#include "core/base/digest.hpp"
#include "core/base/embedded.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

constexpr std::size_t max_environment_bytes = 1 << 20;

bool is_cells_own_variable(const std::string& name, const Environment& before) {
  static const RE2 pattern(
      R"(MATRIX_.*|ARCHGRID_(ARCH|GENCODE)|CUDA_VISIBLE_DEVICES|CUDA_DEVICE_ORDER|CUDA_(FORCE|DISABLE)_PTX_JIT|)"
      R"(CCACHE_(NO)?DISABLE|SCCACHE_RECACHE)");
  return RE2::FullMatch(name, pattern) || (name == "CUDAARCHS" && before.contains(name));
}

Environment environment_after(const Step& setup, const StepRunner& runner, const std::string& host) {
  const auto script = runner.scratch / "setup.sh";
  const auto saved = runner.scratch / ("environment-" + random_hex(8));
  write_private_file(script, setup.script + "\n");
  RunningStep running(runner, setup);
  const std::string frame(embedded_files().at("agent/steps/data/setup.bash"));
  const auto outcome = running.run({"bash", "-e", "-o", "pipefail", "-c", frame, script, saved});
  const bool is_saved = fs::is_regular_file(fs::symlink_status(saved));
  if (!outcome.succeeded() || !is_saved) {
    const auto ending = outcome.succeeded() ? "left no environment; it may not use 'exec'" : outcome.describe();
    throw LackingHost({.reason = formatted("on {}, the setup {}", host, ending),
                       .advice = "Install what the setup uses on that host, or mend the script.",
                       .excerpt = running.diagnosis().excerpt});
  }
  auto environment = read_environment(read_file(saved, max_environment_bytes));
  fs::remove(saved);  // it holds the secrets
  return environment;
}

}  // namespace

VariableNames run_setup(const Step& setup, StepRunner& runner, const std::string& host) {
  auto before = setup.env;
  before.insert(runner.environment.begin(), runner.environment.end());
  auto after = environment_after(setup, runner, host);
  VariableNames changed;
  for (const auto& [name, value] : after) {
    if (value_of(before, name) == value) continue;
    if (is_cells_own_variable(name, before)) {
      runner.note(formatted("the setup cannot change {}", name));
    } else {
      changed.insert(name);
    }
  }
  std::erase_if(after, [&](const auto& variable) { return is_cells_own_variable(variable.first, before); });
  for (const auto& variable : before) {
    if (is_cells_own_variable(variable.first, before)) after.insert(variable);
  }
  runner.environment = std::move(after);
  return changed;
}

}  // namespace archgrid
