#include "agent/surroundings/surroundings.hpp"

#include <re2/re2.h>

#include "agent/surroundings/bubblewrap.hpp"
#include "core/base/digest.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

Paths folders_of(const Toolkit& toolkit) {
  Paths folders{toolkit.root, toolkit.nvcc, toolkit.cuquantum_root, toolkit.cutensor_root};
  folders.insert(folders.end(), toolkit.library_folders.begin(), toolkit.library_folders.end());
  return folders;
}

/// Completes the message about a sandbox that has not started.
std::string advice_on(const std::string& errors) {
  if (!errors.starts_with("bwrap:")) return {};
  if (errors.find("mount proc") != std::string::npos)
    return "; in a container, add the volume /proc:/root/host-proc, see docs/deployment.md";
  const bool may_be_forbidden = is_present("/proc/sys/kernel/apparmor_restrict_unprivileged_userns");
  return may_be_forbidden ? "; AppArmor may forbid it, see docs/isolation.md" : "";
}

std::string entry_script(const Command& inner) {
  static const RE2 shell_name(R"([A-Za-z_]\w*)");
  std::string script = formatted("cd {} || exit 125\n", shell_word(inner.directory.string()));
  for (const auto& [name, value] : inner.environment) {
    // A container's image has programs and libraries of its own.
    const bool is_extended = name == "PATH" || name == "LD_LIBRARY_PATH";
    if (RE2::FullMatch(name, shell_name))
      script += formatted("export {}={}{}\n", name, shell_word(value),
                          is_extended ? formatted(R"("${{{0}:+:${0}}}")", name) : "");
  }
  return script + "exec \"$@\"\n";
}

}  // namespace

Surroundings::Surroundings(const AgentSettings& settings, const StepNeeds& needs, const std::stop_token& stop)
    : work_folder_(needs.work_folder), alias_(needs.alias) {
  const auto& policy = settings.steps;
  const Strings choices{policy.isolation ? "sandbox" : "host", name_of(policy.network), encode(policy.shared_paths),
                        policy.wrapper};
  digest_ = sha256_hex(encode(choices));
  if (policy.isolation) enter_sandbox(settings, needs);
  if (!policy.wrapper.empty()) enter_wrapper(policy, needs);
  if (!is_host()) prove(policy, stop);
}

void Surroundings::enter_sandbox(const AgentSettings& settings, const StepNeeds& needs) {
  const auto& policy = settings.steps;
  const bool is_trusted = needs.trust == Trust::trusted;
  SandboxView view{.work_folder = work_folder_,
                   .shared = needs.toolkit != nullptr ? folders_of(*needs.toolkit) : Paths(),
                   .hidden = {settings.data, settings.work_root, environment_value("HOME")},
                   .devices = devices_of(needs.cards),
                   .has_network = policy.network == Network::on || (policy.network == Network::trusted && is_trusted),
                   .alias = alias_,
                   .writable = needs.writable};
  view.shared.insert(view.shared.end(), needs.readable.begin(), needs.readable.end());
  view.shared.insert(view.shared.end(), policy.shared_paths.begin(), policy.shared_paths.end());
  view.hidden.insert(view.hidden.end(), policy.hidden_paths.begin(), policy.hidden_paths.end());
  // Whoever reaches the daemon can also stop it.
  const auto mps_folder = needs.cards.empty() ? fs::path() : running_mps_folder();
  if (is_trusted) view.mps_folder = mps_folder;
  hides_mps_ = view.mps_folder != mps_folder;
  argv_ = bubblewrap_command(view);
}

void Surroundings::enter_wrapper(const StepPolicy& policy, const StepNeeds& needs) {
  argv_.insert(argv_.end(), {"/bin/bash", "-e", "-o", "pipefail", "-c", policy.wrapper, "wrapper"});
  if (!policy.isolation) environment_ = inherited_environment();
  for (const auto& secret : policy.secrets) environment_.erase(secret.first);
  Strings uuids;
  for (const auto& card : needs.cards) uuids.push_back(card.uuid);
  environment_["ARCHGRID_WORK"] = work_folder_;
  environment_["ARCHGRID_CARDS"] = join(uuids, ",");
  environment_["ARCHGRID_TOOLKIT"] = needs.toolkit != nullptr ? needs.toolkit->root : "";
}

Command Surroundings::wrap(const Command& inner) const {
  if (is_host()) return inner;
  // A file, as any user of the host can read a command line.
  const auto script = work_folder_ / "enter.sh";
  auto seen = inner;
  if (!alias_.empty()) seen.directory = alias_ / inner.directory.lexically_relative(work_folder_);
  write_private_file(script, entry_script(seen));
  Command outer{argv_, work_folder_, environment_, inner.timeout};
  outer.argv.insert(outer.argv.end(), {"/bin/sh", script});
  outer.argv.insert(outer.argv.end(), inner.argv.begin(), inner.argv.end());
  return outer;
}

HostTool Surroundings::probe_compiler(const Environment& environment, const std::stop_token& stop) const {
  if (is_host()) return find_host_compiler();
  const Command probe{compiler_probe(), work_folder_, environment, std::chrono::minutes(10)};
  return read_compiler_probe(capture_process(wrap(probe), stop).output);
}

bool Surroundings::holds(const fs::path& path) const {
  const auto is_inside = [&](const fs::path& any) {
    return stays_inside(resolved(any).lexically_relative(work_folder_));
  };
  return is_host() ||
         (is_present(path) && is_inside(path) && (resolved(path) == work_folder_ || is_inside(path.parent_path())));
}

void Surroundings::prove(const StepPolicy& policy, const std::stop_token& stop) const {
  const auto word = random_hex(8);
  // The first use may pull an image.
  const auto answer = capture_process(wrap({{"/bin/sh", "-c", R"(echo "$WORD"; : > "proof-$WORD"; exit 42)"},
                                            work_folder_,
                                            {{"WORD", word}},
                                            std::chrono::minutes(30)}),
                                      stop);
  const bool is_seen = fs::remove(work_folder_ / ("proof-" + word));
  if (answer.outcome.kind == ProcessOutcome::Kind::exited && answer.outcome.code == 42 &&
      answer.output.find(word) != std::string::npos && is_seen)
    return;
  const bool has_wrapper = !policy.wrapper.empty();
  throw std::runtime_error(formatted(
      "{}: a trial {}{}{}{}",
      has_wrapper
          ? R"(this host's wrapper must run "$@" with $ARCHGRID_WORK writable, and pass on its output and exit code)"
          : "this host's sandbox does not work",
      answer.outcome.describe(), answer.errors.empty() ? "" : ": ", shortened(trim(answer.errors), 500),
      advice_on(answer.errors)));
}

void prove_surroundings(const AgentSettings& settings) {
  const TemporaryFolder folder(settings.work_root);
  const Surroundings proven(settings, {.work_folder = folder.path()});
}

}  // namespace archgrid
