#include "agent/surroundings/surroundings.hpp"

#include <re2/re2.h>

#include <boost/algorithm/string/replace.hpp>
#include <numeric>

#include "agent/base/host_lack.hpp"
#include "agent/surroundings/bubblewrap.hpp"
#include "agent/surroundings/container.hpp"
#include "core/base/digest.hpp"
#include "core/base/format.hpp"
#include "core/base/terminal_text.hpp"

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

std::string advice_on_image(const StepNeeds& needs) {
  if (needs.cards.empty())
    return "The image needs bash, grep and coreutils, for this host's CPU. See docs/environments.md.";
  if (needs.image->runtime == ContainerRuntime::podman)
    return "Podman needs NVIDIA's Container Toolkit, and then: sudo nvidia-ctk cdi generate "
           "--output=/etc/cdi/nvidia.yaml";
  return needs.image->runtime == ContainerRuntime::docker ? "Docker needs NVIDIA's Container Toolkit." : "";
}

}  // namespace

Surroundings::Surroundings(const AgentSettings& settings, const StepNeeds& needs, const std::stop_token& stop)
    : work_folder_(needs.work_folder), alias_(needs.alias), is_image_(needs.image != nullptr) {
  const auto& policy = settings.steps;
  Strings choices{policy.isolation ? "sandbox" : "host", name_of(policy.network), encode(policy.shared_paths),
                  policy.wrapper};
  if (is_image_) choices.insert(choices.end(), {needs.image->digest, needs.image->handle});
  may_leave_family_ = is_image_ ? needs.image->runtime == ContainerRuntime::docker : !policy.wrapper.empty();
  digest_ = sha256_hex(encode(choices));
  auto trial = needs;
  trial.input = InputKind::none;
  enter(settings, trial);
  if (!is_host()) prove(policy, needs, stop);
  if (needs.input != trial.input) enter(settings, needs);
}

void Surroundings::enter(const AgentSettings& settings, const StepNeeds& needs) {
  if (is_image_) return enter_image(settings, needs);
  const auto& policy = settings.steps;
  argv_ = policy.isolation ? bubblewrap_command(view_for(settings, needs)) : Strings();
  if (!policy.wrapper.empty()) enter_wrapper(policy, needs);
  if (!is_host()) argv_.emplace_back("/bin/sh");
}

void Surroundings::enter_image(const AgentSettings& settings, const StepNeeds& needs) {
  environment_ = runtime_environment(settings.steps);
  remove_stale_container(*needs.image, work_folder_, environment_);
  argv_ = container_command(*needs.image, view_for(settings, needs), needs.cards);
}

SandboxView Surroundings::view_for(const AgentSettings& settings, const StepNeeds& needs) {
  const auto& policy = settings.steps;
  const bool is_trusted = needs.trust == Trust::trusted;
  SandboxView view{.work_folder = work_folder_,
                   .shared = needs.toolkit != nullptr ? folders_of(*needs.toolkit) : Paths(),
                   .hidden = {settings.data, settings.work_root, environment_value("HOME")},
                   .devices = devices_of(needs.cards),
                   .has_network = policy.network == Network::on || (policy.network == Network::trusted && is_trusted),
                   .alias = alias_,
                   .writable = needs.writable,
                   .input = needs.input};
  view.shared.insert(view.shared.end(), needs.readable.begin(), needs.readable.end());
  view.shared.insert(view.shared.end(), policy.shared_paths.begin(), policy.shared_paths.end());
  view.hidden.insert(view.hidden.end(), policy.hidden_paths.begin(), policy.hidden_paths.end());
  // Whoever reaches the daemon can also stop it.
  const auto mps_folder = needs.cards.empty() ? fs::path() : running_mps_folder();
  if (is_trusted) view.mps_folder = mps_folder;
  hides_mps_ = view.mps_folder != mps_folder;
  return view;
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
  if (needs.input != InputKind::none)
    environment_["ARCHGRID_INPUT"] = needs.input == InputKind::terminal ? "terminal" : "pipe";
}

std::string Surroundings::entry_script(const Command& inner) const {
  static const RE2 shell_name(R"([A-Za-z_]\w*)");
  std::string script = formatted("cd {} || exit 125\n", shell_word(inner.directory.string()));
  for (const auto& [name, value] : image_environment_) {
    if (RE2::FullMatch(name, shell_name) && !inner.environment.contains(name)) script += formatted("unset {}\n", name);
  }
  for (const auto& [name, value] : inner.environment) {
    // A container has programs and libraries of its own, and the driver's.
    const bool is_extended = name == "PATH" || name == "LD_LIBRARY_PATH";
    if (RE2::FullMatch(name, shell_name))
      script += formatted("export {}={}{}\n", name, shell_word(value),
                          is_extended ? formatted(R"("${{{0}:+:${0}}}")", name) : "");
  }
  // It empties itself as a sign of the start. In a container it stays, as signals do not end a first process.
  return script + formatted(R"(true >"$0"; {})", is_image_ ? R"("$@"; exit)" : R"(exec "$@")") + "\n";
}

bool Surroundings::has_started() const {
  std::error_code gone;
  return is_host() || fs::file_size(work_folder_ / "enter.sh", gone) == 0 || gone;
}

Command Surroundings::wrap(const Command& inner) const {
  if (is_host()) return inner;
  // A file, as any user of the host can read a command line.
  const auto script = work_folder_ / "enter.sh";
  auto seen = inner;
  seen.directory = as_seen_inside(inner.directory);
  for (auto& variable : seen.environment) variable.second = as_seen_inside(variable.second);
  write_private_file(script, entry_script(seen));
  Command outer{argv_, work_folder_, environment_, inner.timeout};
  outer.argv.push_back(script);
  for (const auto& word : inner.argv) outer.argv.push_back(as_seen_inside(word));
  return outer;
}

std::string Surroundings::as_seen_inside(std::string text) const {
  if (!alias_.empty()) boost::replace_all(text, work_folder_.string(), alias_.string());
  return text;
}

fs::path Surroundings::on_host(const fs::path& seen) const {
  const auto [end_of_alias, rest] = std::ranges::mismatch(alias_, seen);
  if (alias_.empty() || end_of_alias != alias_.end()) return seen;
  return std::accumulate(rest, seen.end(), work_folder_, std::divides());
}

void Surroundings::mend_links() const {
  if (alias_.empty()) return;
  std::map<fs::path, fs::path> targets;
  for (const auto& entry :
       fs::recursive_directory_iterator(work_folder_, fs::directory_options::skip_permission_denied)) {
    const auto target = entry.is_symlink() ? fs::read_symlink(entry) : fs::path();
    if (on_host(target) != target) targets[entry] = on_host(target).lexically_relative(entry.path().parent_path());
  }
  for (const auto& [link, target] : targets) {
    // One in a folder that the build has made read-only stays, and is not held.
    if (std::error_code read_only; fs::remove(link, read_only)) fs::create_symlink(target, link);
  }
}

bool Surroundings::holds(const fs::path& path) const {
  const auto is_inside = [&](const fs::path& any) {
    return stays_inside(resolved(any).lexically_relative(work_folder_));
  };
  return is_host() ||
         (is_present(path) && is_inside(path) && (resolved(path) == work_folder_ || is_inside(path.parent_path())));
}

void Surroundings::prove(const StepPolicy& policy, const StepNeeds& needs, const std::stop_token& stop) {
  const auto word = random_hex(8);
  const auto trial =
      formatted(R"(echo "$WORD"; : > "proof-$WORD"; {}exit 42)", is_image_ ? "unset WORD; bash -c 'env -0' && " : "");
  // The first use may pull or unpack an image.
  const auto answer =
      capture_process(wrap({{"/bin/sh", "-c", trial}, work_folder_, {{"WORD", word}}, std::chrono::minutes(30)}), stop);
  const bool is_seen = fs::remove(work_folder_ / ("proof-" + word));
  const auto echo = answer.output.find(word + "\n");
  if (answer.outcome.kind == ProcessOutcome::Kind::exited && answer.outcome.code == 42 && echo != std::string::npos &&
      is_seen) {
    if (is_image_) image_environment_ = read_environment(answer.output.substr(echo + word.size() + 1));
    return;
  }
  if (is_image_) {
    throw LackingHost(
        {.reason = formatted("{} cannot run {}: a trial {}: {}", name_of(needs.image->runtime), needs.image->name,
                             answer.outcome.describe(), shortened(trim(plain_text(answer.errors)), 500)),
         .advice = advice_on_image(needs)});
  }
  const bool has_wrapper = !policy.wrapper.empty();
  throw std::runtime_error(formatted(
      "{}: a trial {}{}{}{}",
      has_wrapper
          ? R"(this host's wrapper must run "$@" with $ARCHGRID_WORK writable, and pass on its output and exit code)"
          : "this host's sandbox does not work",
      answer.outcome.describe(), answer.errors.empty() ? "" : ": ", shortened(trim(answer.errors), 500),
      advice_on(answer.errors)));
}

Environment read_environment(std::string_view output) {
  static const RE2 not_passed_on(
      R"(_|PWD|OLDPWD|SHLVL|SHELLOPTS|HOSTNAME|(APPTAINER|SINGULARITY)_(BIND|COMMAND|CONTAINER|NAME))");
  Environment environment;
  for (const auto& entry : split(output, std::string_view("\0", 1))) {
    const auto equals = entry.find('=');
    const auto name = entry.substr(0, equals);
    if (equals != std::string::npos && !RE2::FullMatch(name, not_passed_on))
      environment[name] = entry.substr(equals + 1);
  }
  return environment;
}

void prove_surroundings(const AgentSettings& settings) {
  const TemporaryFolder folder(settings.work_root);
  const Surroundings proven(settings, {.work_folder = folder.path()});
}

}  // namespace archgrid
