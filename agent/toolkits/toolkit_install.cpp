#include "agent/toolkits/toolkit_install.hpp"

#include "agent/inventory/host_environment.hpp"
#include "agent/inventory/host_tools.hpp"
#include "agent/inventory/toolkit_layout.hpp"
#include "agent/inventory/toolkit_places.hpp"
#include "agent/steps/tool_environment.hpp"
#include "agent/toolkits/conda_prefix.hpp"
#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "core/base/version.hpp"

namespace archgrid {
namespace {

std::optional<Toolkit> toolkit_meeting(const ToolkitRequest& request, const fs::path& root) {
  try {
    auto toolkit = describe_toolkit(ask_nvcc(root / "bin/nvcc"), "archgrid");
    return request.is_met_by(toolkit) ? std::optional(toolkit) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// Mirrors lack some of these for some releases, and most builds do without them, so a failure is only told.
void add_optional_packages(const std::string& release, const Strings& packages, const fs::path& root,
                           const OutputSink& progress) {
  const auto install = [&](Strings some) {
    some.push_back("cuda-version=" + release);
    return run_micromamba("install", some, root, [](std::string_view /*text*/) {}).succeeded();
  };
  if (packages.empty() || install(packages)) return;
  for (const auto& package : packages) {
    if (packages.size() == 1 || !install({package}))
      progress(formatted("{} could not be installed, so cells that need it cannot use this toolkit\n", package));
  }
}

Strings missing_packages_of(const Toolkit& toolkit) {
  Strings packages;
  for (const auto& part : missing_parts_of(toolkit)) packages.push_back(part.package);
  if (!contains(toolkit.libraries, "compute-sanitizer")) packages.emplace_back("cuda-sanitizer-api");
  return packages;
}

/// conda-forge has no cuTensorNet. These are the releases that the kernel suite is tested with.
void download_cuquantum(const std::string& major, const fs::path& folder, const OutputSink& progress) {
  const auto python = download_cache() / "python";
  create_prefix("pip", {"pip"}, python, progress);
  Command command{.argv = {python / "bin/python", "-I", "-m", "pip", "install", "--no-deps", "--no-cache-dir",
                           "--only-binary=:all:", "--root-user-action=ignore", "--target", folder,
                           formatted("custatevec-cu{}==1.10.1", major), formatted("cutensornet-cu{}==2.9.1", major),
                           formatted("cutensor-cu{}==2.3.1", major)},
                  .timeout = std::chrono::hours(3)};
  fs::remove_all(folder);
  if (const auto outcome = run_process(command, progress); !outcome.succeeded())
    throw std::runtime_error(formatted("cuQuantum for CUDA {} is not installed: pip {}", major, outcome.describe()));
  // Wheels have only versioned names, which a linker's -l does not find.
  for (const auto& library : paths_matching(folder, "*/lib/lib*.so.*"))
    fs::create_symlink(library.filename(), library.parent_path() / library.stem());
}

void prove(const Toolkit& toolkit, const OutputSink& progress) {
  progress(formatted("Compiling a kernel with CUDA {}\n", toolkit.version));
  const TemporaryFolder folder;
  write_file(folder.path() / "proof.cu",
             "__global__ void mark(int* flag) { *flag = 1; }\n"
             "int main() { mark<<<1, 1>>>(nullptr); }\n");
  Command command{.argv = {toolkit.nvcc, "-Wno-deprecated-gpu-targets", "proof.cu", "-o", "proof"},
                  .directory = folder.path(),
                  .timeout = std::chrono::minutes(10)};
  pass_on_host_compiler(command.environment, toolkit);
  const auto outcome = run_process(command, progress);
  if (!outcome.succeeded()) {
    throw std::runtime_error(
        formatted("CUDA {} cannot compile a kernel on this host: nvcc {}", toolkit.version, outcome.describe()));
  }
}

}  // namespace

InstallOutcome install_toolkit(const ToolkitRequest& request, const OutputSink& progress) {
  if (const auto compiler = find_host_compiler(); compiler.path.empty()) {
    throw std::runtime_error("nvcc needs a host compiler; get one with: " + compiler.install_command);
  }
  const auto lock = wait_for_turn(progress);
  const auto root = resolved(own_toolkits_folder()) / request.release;
  const auto marker = incomplete_marker(root);
  auto toolkit = is_present(marker) ? std::nullopt : toolkit_meeting(request, root);
  const bool is_new = !toolkit;
  if (is_new) {
    // A conda prefix holds its own path, so it cannot be made elsewhere and renamed into place.
    write_file(marker, "");
    create_prefix("CUDA " + request.release, request.packages, root, progress);
    toolkit = toolkit_meeting(request, root);
  }
  if (toolkit) {
    add_optional_packages(request.release, missing_packages_of(*toolkit), root, progress);
    toolkit = toolkit_meeting(request, root);
  }
  if (!toolkit) {
    throw std::runtime_error(formatted("micromamba left no CUDA {} with {} in {}", request.release,
                                       join(request.libraries, ", "), root.string()));
  }
  prove(*toolkit, progress);
  fs::remove_all(download_cache());
  fs::remove(marker);
  return {*toolkit, is_new};
}

Toolkit with_cupti(const Toolkit& toolkit, const OutputSink& progress) {
  if (!toolkit.cupti.empty()) return toolkit;
  const auto lock = wait_for_turn(progress);
  const auto folder = own_cupti_folder(toolkit.version);
  const auto look_again = [&] { return describe_toolkit(ask_nvcc(toolkit.nvcc), toolkit.origin); };
  if (auto existing = look_again(); !existing.cupti.empty()) return existing;
  write_file(incomplete_marker(folder), "");
  try {
    create_prefix("CUPTI", {"--no-deps", formatted("cuda-cupti={}", major_minor(toolkit.version))}, folder, progress);
    fs::remove(incomplete_marker(folder));
  } catch (const std::runtime_error& error) {
    progress(formatted("{}; cells may pass as not witnessed\n", error.what()));
  }
  fs::remove_all(download_cache());
  return look_again();
}

InstallOutcome install_cuquantum(const Toolkit& toolkit, const OutputSink& progress) {
  const auto lock = wait_for_turn(progress);
  const auto look_again = [&] { return describe_toolkit(ask_nvcc(toolkit.nvcc), toolkit.origin); };
  if (const auto existing = look_again(); contains(existing.libraries, "cuquantum")) return {existing, false};

  const auto major = major_of(toolkit.version);
  const auto folder = own_cuquantum_folder(major);
  download_cuquantum(major, download_cache() / "cuquantum", progress);
  fs::remove_all(folder);
  fs::rename(download_cache() / "cuquantum", folder);
  fs::remove_all(download_cache());
  const auto completed = look_again();
  if (!contains(completed.libraries, "cuquantum"))
    throw std::runtime_error(formatted("pip left no cuQuantum for CUDA {} in {}", major, folder.string()));
  return {completed, true};
}

}  // namespace archgrid
