#include "agent/surroundings/bubblewrap.hpp"

#include "agent/inventory/install_commands.hpp"
#include "process/process.hpp"

namespace archgrid {
namespace {

bool is_within(const fs::path& path, const fs::path& folder) { return stays_inside(path.lexically_relative(folder)); }

/// Sorted, so that a folder is mounted before what lies in it.
std::map<fs::path, Strings> mounts_of(const SandboxView& view) {
  Paths shared{"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt", "/sys"};
  shared.insert(shared.end(), view.shared.begin(), view.shared.end());
  if (view.has_network) shared.push_back(resolved("/etc/resolv.conf"));
  // An agent that runs as root could read these.
  Paths hidden{"/etc/archgrid", "/etc/ssh",     "/etc/ssl/private", "/etc/shadow",
               "/etc/shadow-",  "/etc/gshadow", "/etc/gshadow-"};
  hidden.insert(hidden.end(), view.hidden.begin(), view.hidden.end());

  std::map<fs::path, Strings> mounts;
  Paths shown;
  for (const auto& path : shared) {
    if (path.is_relative() || !is_present(path)) continue;
    // Folders are shown at their real paths only, so that one mask hides something under all of its names.
    const auto real = shown.emplace_back(resolved(path));
    mounts[real] = {"--ro-bind", real, real};
    fs::path walked;
    for (const auto& part : path) {
      const auto next = resolved(walked) / part;
      if (fs::is_symlink(next)) mounts.try_emplace(next, Strings{"--symlink", resolved(next), next});
      walked = next;
    }
  }
  for (const auto& path : hidden) {
    const auto real = resolved(path);
    if (real == "/" || !is_present(real) ||
        std::ranges::none_of(shown, [&](const fs::path& folder) { return is_within(real, folder); }))
      continue;
    mounts[real] = fs::is_directory(real) ? Strings{"--tmpfs", real} : Strings{"--ro-bind", "/dev/null", real};
  }
  mounts[view.work_folder] = {"--bind", view.work_folder, view.work_folder};
  if (!view.alias.empty()) mounts[view.alias] = {"--bind", view.work_folder, view.alias};
  if (!view.writable.empty()) mounts[view.writable] = {"--bind", view.writable, view.writable};
  if (!view.mps_folder.empty()) {
    for (const fs::path& path : {view.mps_folder, fs::path("/dev/shm")}) mounts[path] = {"--bind", path, path};
  }
  return mounts;
}

}  // namespace

Strings bubblewrap_command(const SandboxView& view) {
  const auto program = find_program("bwrap", environment_value("PATH"));
  if (program.empty())
    throw std::runtime_error("isolation needs bubblewrap; get it with: " + install_command_of("bwrap"));
  Strings argv{program, "--unshare-user-try", "--unshare-pid", "--unshare-uts", "--unshare-cgroup-try"};
  if (!view.has_network) argv.emplace_back("--unshare-net");
  if (view.mps_folder.empty()) argv.emplace_back("--unshare-ipc");
  // A new session would take away job control, and guard nothing: that terminal is not the user's.
  if (view.input != InputKind::terminal) argv.emplace_back("--new-session");
  argv.insert(argv.end(), {"--die-with-parent", "--cap-drop", "ALL"});
  argv.insert(argv.end(), {"--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"});

  std::vector<std::pair<fs::path, bool>>
      enclosing;  // the mounts around the next one, and whether each shows the host's files
  for (const auto& [path, mount] : mounts_of(view)) {
    while (!enclosing.empty() && !is_within(path, enclosing.back().first)) enclosing.pop_back();
    const bool is_shown_already = !enclosing.empty() && enclosing.back().second;
    if (mount[0] == "--symlink" && is_shown_already) continue;
    argv.insert(argv.end(), mount.begin(), mount.end());
    enclosing.emplace_back(path, mount[0] != "--tmpfs");
  }
  for (const auto& device : view.devices) argv.insert(argv.end(), {"--dev-bind-try", device, device});
  argv.insert(argv.end(), {"--remount-ro", "/", "--"});
  return argv;
}

fs::path running_mps_folder() {
  fs::path folder = environment_value("CUDA_MPS_PIPE_DIRECTORY");
  if (folder.empty()) folder = "/tmp/nvidia-mps";
  return is_present(folder / "control") ? fs::absolute(folder) : fs::path();
}

Paths devices_of(const std::vector<Card>& cards) {
  if (cards.empty()) return {};
  Paths devices{"/dev/nvidiactl", "/dev/nvidia-uvm", "/dev/nvidia-uvm-tools", "/dev/dxg"};
  for (const auto& card : cards) {
    if (!card.device_file.empty()) devices.emplace_back(card.device_file);
    devices.insert(devices.end(), card.access_files.begin(), card.access_files.end());
  }
  // CUDA makes this file on first use after a boot, through a setuid helper, which cannot work in a sandbox.
  if (is_present("/dev/nvidiactl") && !is_present("/dev/nvidia-uvm")) {
    capture_process({.argv = {"nvidia-modprobe", "-u", "-c", "0"}});
    if (!is_present("/dev/nvidia-uvm"))
      throw std::runtime_error("/dev/nvidia-uvm is missing; make it with: sudo nvidia-modprobe -u -c 0");
  }
  return devices;
}

}  // namespace archgrid
