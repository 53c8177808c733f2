#include "agent/isolation/enclosure.hpp"

#include <re2/re2.h>

#include "core/base/digest.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

Paths folders_of(const Toolkit& toolkit) {
  Paths folders{toolkit.root, toolkit.nvcc, toolkit.cuquantum_root, toolkit.cutensor_root};
  folders.insert(folders.end(), toolkit.library_folders.begin(), toolkit.library_folders.end());
  return folders;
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

Enclosure::Enclosure(const AgentSettings& settings, Trust trust, fs::path work_folder, const Paths& shared,
                     const Toolkit* toolkit, const std::vector<Card>& cards, const std::stop_token& stop,
                     fs::path alias, const fs::path& writable)
    : work_folder_(std::move(work_folder)), alias_(std::move(alias)) {
  if (settings.isolation) {
    SandboxView view{
        work_folder_,
        toolkit != nullptr ? folders_of(*toolkit) : Paths(),
        {settings.data, settings.work_root, environment_value("HOME")},
        devices_of(cards),
        settings.network == Network::on || (settings.network == Network::trusted && trust == Trust::trusted),
        alias_,
        writable};
    view.shared.insert(view.shared.end(), shared.begin(), shared.end());
    view.shared.insert(view.shared.end(), settings.shared_paths.begin(), settings.shared_paths.end());
    view.hidden.insert(view.hidden.end(), settings.hidden_paths.begin(), settings.hidden_paths.end());
    argv_ = bubblewrap_command(view);
  }
  if (!settings.wrapper.empty()) {
    argv_.insert(argv_.end(), {"/bin/bash", "-e", "-o", "pipefail", "-c", settings.wrapper, "wrapper"});
    if (!settings.isolation) environment_ = inherited_environment();
    for (const auto& secret : settings.secrets) environment_.erase(secret.first);
    Strings uuids;
    for (const auto& card : cards) uuids.push_back(card.uuid);
    environment_["ARCHGRID_WORK"] = work_folder_;
    environment_["ARCHGRID_CARDS"] = join(uuids, ",");
    environment_["ARCHGRID_TOOLKIT"] = toolkit != nullptr ? toolkit->root : "";
  }
  if (!argv_.empty()) prove(stop);
}

Command Enclosure::around(const Command& inner) const {
  if (argv_.empty()) return inner;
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

bool Enclosure::holds(const fs::path& path) const {
  const auto is_inside = [&](const fs::path& any) {
    return stays_inside(resolved(any).lexically_relative(work_folder_));
  };
  return argv_.empty() ||
         (is_present(path) && is_inside(path) && (resolved(path) == work_folder_ || is_inside(path.parent_path())));
}

void Enclosure::prove(const std::stop_token& stop) const {
  const auto word = random_hex(8);
  // The first use may pull an image.
  const auto answer = capture_process(around({{"/bin/sh", "-c", R"(echo "$WORD"; : > "proof-$WORD"; exit 42)"},
                                              work_folder_,
                                              {{"WORD", word}},
                                              std::chrono::minutes(30)}),
                                      stop);
  const bool is_seen = fs::remove(work_folder_ / ("proof-" + word));
  if (answer.outcome.kind == ProcessOutcome::Kind::exited && answer.outcome.code == 42 &&
      answer.output.find(word) != std::string::npos && is_seen)
    return;
  const bool has_wrapper = environment_.contains("ARCHGRID_WORK");
  const bool is_forbidden =
      answer.errors.starts_with("bwrap:") && is_present("/proc/sys/kernel/apparmor_restrict_unprivileged_userns");
  throw std::runtime_error(formatted(
      "{}: a trial {}{}{}{}",
      has_wrapper
          ? R"(this host's wrapper must run "$@" with $ARCHGRID_WORK writable, and pass on its output and exit code)"
          : "this host's sandbox does not work",
      answer.outcome.describe(), answer.errors.empty() ? "" : ": ", shortened(trim(answer.errors), 500),
      is_forbidden ? "; AppArmor may forbid it, see docs/isolation.md" : ""));
}

void prove_enclosure(const AgentSettings& settings) {
  const TemporaryFolder folder(settings.work_root);
  const Enclosure proven(settings, Trust::fork, folder.path(), {}, nullptr, {});
}

}  // namespace archgrid
