#include "agent/surroundings/container.hpp"

#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "agent/inventory/driver_library.hpp"
#include "agent/inventory/host_environment.hpp"
#include "core/base/digest.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

void add_words(Strings& argv, const Strings& more) { argv.insert(argv.end(), more.begin(), more.end()); }

/// One cell at a time holds a work folder.
std::string container_name(const fs::path& work_folder) {
  return "archgrid-" + sha256_hex(work_folder.string()).substr(0, 16);
}

/// As SOURCE:TARGET:MODE, with a folder before what lies in it.
Strings binds_of(const SandboxView& view) {
  std::map<fs::path, std::string> binds;
  const auto add = [&](const fs::path& source, const fs::path& target, const char* mode) {
    if (target.empty()) return;
    if ((source.string() + target.string()).find_first_of(":,\"") != std::string::npos)
      throw std::runtime_error(formatted("a container cannot show {}, as its path has one of : , \"", source.string()));
    binds[target] = formatted("{}:{}:{}", source.string(), target.string(), mode);
  };
  for (const auto& path : view.shared) {
    if (path.is_absolute() && is_present(path)) add(resolved(path), path.lexically_normal(), "ro");
  }
  add(view.work_folder, view.work_folder, "rw");
  add(view.work_folder, view.alias, "rw");
  add(view.writable, view.writable, "rw");
  add(view.mps_folder, view.mps_folder, "rw");
  Strings all;
  for (const auto& entry : binds) all.push_back(entry.second);
  return all;
}

Strings user_options(const LocalImage& image) {
  if (image.has_rootless_daemon) return {"--user", "0:0"};
  Strings options{"--user", formatted("{}:{}", geteuid(), getegid())};
  if (image.runtime == ContainerRuntime::podman && geteuid() != 0) options.emplace_back("--userns=keep-id");
  return options;
}

Strings card_options(ContainerRuntime runtime, const std::vector<Card>& cards) {
  Strings uuids;
  for (const auto& card : cards) uuids.push_back(card.uuid);
  if (runtime == ContainerRuntime::docker && !cards.empty())
    return {"--gpus", formatted(R"("device={}")", join(uuids, ",")), "--env",
            "NVIDIA_VISIBLE_DEVICES=" + join(uuids, ",")};
  // NVIDIA's images ask for all cards through this variable, and its hook would give them.
  Strings options{"--env", "NVIDIA_VISIBLE_DEVICES=void"};
  for (const auto& uuid : uuids) add_words(options, {"--device", "nvidia.com/gpu=" + uuid});
  return options;
}

Strings input_options(InputKind input) {
  if (input == InputKind::none) return {};
  // The usual keys to detach begin with Ctrl-P, which a shell needs.
  Strings options{"--interactive", "--detach-keys=ctrl-^,ctrl-^,ctrl-^"};
  if (input == InputKind::terminal) options.emplace_back("--tty");
  return options;
}

Strings engine_command(const LocalImage& image, const SandboxView& view, const std::vector<Card>& cards) {
  // A container is not the client's child, so it would outlive a step that is cancelled. The client may ignore TERM,
  // so the shell must not wait in the foreground; -m keeps it from ignoring signals for the container.
  constexpr auto guard = R"sh(
      trap 'kill $!; "$1" rm --force --volumes "$0" &>/dev/null; exit 143' TERM
      set -m; "$@" & set +m; wait $!)sh";
  // With -m, the client could not read a terminal. TERM follows a hang-up.
  constexpr auto guard_on_terminal = R"sh(
      trap 'kill $!; "$1" rm --force --volumes "$0" &>/dev/null; exit 143' TERM; trap '' HUP
      (trap - HUP INT QUIT; exec "$@") <&0 & wait $!)sh";
  const auto name = container_name(view.work_folder);
  Strings argv{"/bin/bash", "-c", view.input == InputKind::terminal ? guard_on_terminal : guard, name};
  add_words(argv, {image.program, "run", "--rm", "--name", name});
  add_words(argv, input_options(view.input));
  add_words(argv, {"--pull=never", "--sig-proxy=false", "--stop-timeout=0", "--log-driver=none", "--no-healthcheck"});
  add_words(argv, {"--read-only", "--tmpfs=/tmp:exec,mode=1777", "--cap-drop=ALL", "--pids-limit=-1"});
  add_words(argv, {"--security-opt=no-new-privileges", "--security-opt=label=disable"});
  add_words(argv, user_options(image));
  add_words(argv, card_options(image.runtime, cards));
  argv.emplace_back(view.has_network ? "--network=host" : "--network=none");
  // As much as the host's /dev/shm has: MPI and NCCL fail with the usual 64 MB.
  const auto half_of_memory = get_phys_pages() / 2 * sysconf(_SC_PAGESIZE);
  argv.push_back(view.mps_folder.empty() ? formatted("--shm-size={}", half_of_memory) : "--ipc=host");
  if (image.runtime == ContainerRuntime::podman) {
    add_words(argv, {"--http-proxy=false", "--image-volume=ignore"});
  } else {
    // Docker would fill these from its user's settings, where they may hold a password.
    for (const std::string proxy : {"http_proxy", "https_proxy", "ftp_proxy", "all_proxy"})
      add_words(argv, {"--env", proxy + "=", "--env", uppercase(proxy) + "="});
  }
  for (const auto& bind : binds_of(view)) add_words(argv, {"--volume", bind});
  add_words(argv, {"--workdir=/", "--entrypoint=/bin/sh", image.handle});
  return argv;
}

/// --nv shows every card, so the others get a file that cannot be opened.
Strings masks_of_other_cards(const LocalImage& image, const Paths& own_devices) {
  const auto mask = fs::path(image.handle).parent_path() / "no-card";
  Strings options;
  for (const auto& device : paths_matching("/dev", "nvidia[0-9]*")) {
    if (!contains(own_devices, device))
      add_words(options, {"--bind", formatted("{}:{}:ro", mask.string(), device.string())});
  }
  if (!options.empty() && !is_present(mask)) {
    write_private_file(mask, "");
    fs::permissions(mask, fs::perms::none);
  }
  return options;
}

Strings apptainer_command(const LocalImage& image, const SandboxView& view, const std::vector<Card>& cards) {
  Strings argv{image.program, "--silent", "exec", "--no-eval", "--no-home", "--no-privs", "--pwd=/"};
  // A site's own mounts are for its users, and not for whatever they test.
  argv.emplace_back("--no-mount=bind-paths,hostfs,cwd");
  add_words(argv, view.mps_folder.empty() ? Strings{"--containall"}
                                          : Strings{"--contain", "--pid", "--cleanenv", "--bind", "/dev/shm"});
  if (!view.has_network) add_words(argv, {"--net", "--network=none"});
  if (!cards.empty()) {
    argv.emplace_back("--nv");
    for (const auto& folder : unlisted_driver_folders()) add_words(argv, {"--bind", folder + ":" + folder + ":ro"});
    // Without a card's own device file, as in WSL, none can be told from another.
    if (!cards.front().device_file.empty()) add_words(argv, masks_of_other_cards(image, view.devices));
  }
  for (const auto& bind : binds_of(view)) add_words(argv, {"--bind", bind});
  add_words(argv, {image.handle, "/bin/sh"});
  return argv;
}

}  // namespace

Strings container_command(const LocalImage& image, const SandboxView& view, const std::vector<Card>& cards) {
  return image.runtime == ContainerRuntime::apptainer ? apptainer_command(image, view, cards)
                                                      : engine_command(image, view, cards);
}

void remove_stale_container(const LocalImage& image, const fs::path& work_folder, const Environment& environment) {
  if (image.runtime == ContainerRuntime::apptainer) return;
  capture_process({.argv = {image.program, "rm", "--force", "--volumes", container_name(work_folder)},
                   .environment = environment,
                   .may_leave_daemons = true});
}

}  // namespace archgrid
