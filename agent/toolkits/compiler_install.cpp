#include "agent/toolkits/compiler_install.hpp"

#include "agent/inventory/compiler_search.hpp"
#include "agent/inventory/host_tools.hpp"
#include "agent/inventory/platform.hpp"
#include "agent/inventory/toolkit_places.hpp"
#include "agent/toolkits/conda_prefix.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

/// conda-forge's compilers see only a system of their own. With these they use the host's headers and libraries, as the
/// host's compiler does, so that a project still finds its MPI or Boost.
Strings flags_for_host_system(CompilerFamily family) {
  const auto triple = name_of(own_platform().cpu) + "-linux-gnu";
  if (family == CompilerFamily::clang)
    return {"--start-no-unused-arguments", "--no-default-config",  "--sysroot=/",
            "--target=" + triple,          "--gcc-toolchain=/usr", "--end-no-unused-arguments"};
  return {"--sysroot=/", "-B/usr/lib/" + triple, "-idirafter", "/usr/include/" + triple};
}

/// Old releases lack some of the flags, and do not need them.
Strings flags_known_to(const fs::path& program, CompilerFamily family) {
  auto flags = flags_for_host_system(family);
  std::erase_if(flags, [&](const std::string& flag) {
    return flag.find("no-") != std::string::npos &&
           !capture_process({.argv = {program, flag, "-E", "-x", "c", "/dev/null"}}).outcome.succeeded();
  });
  return flags;
}

void write_drivers(const fs::path& root, CompilerFamily family) {
  const Compiler driver{.path = own_compiler_in(root, family)};
  const auto prefix = family == CompilerFamily::gcc ? name_of(own_platform().cpu) + "-conda-linux-gnu-" : "";
  for (const fs::path script : {driver.path, driver.c_path()}) {
    const auto program = root / "bin" / (prefix + script.filename().string());
    write_file(script, formatted("#!/bin/sh\nexec {} {} \"$@\"\n", shell_word(program.string()),
                                 join(flags_known_to(program, family), " ")));
    fs::permissions(script, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                    fs::perm_options::add);
  }
}

void prove_compiler(const fs::path& driver, const std::string& name, const OutputSink& progress) {
  const TemporaryFolder folder;
  write_file(folder.path() / "proof.cpp", "#include <iostream>\nint main() { std::cout << \"\"; }\n");
  const Command command{.argv = {"/bin/sh", "-c", R"("$0" proof.cpp -o proof && ./proof)", driver},
                        .directory = folder.path(),
                        .timeout = std::chrono::minutes(10)};
  if (const auto outcome = run_process(command, progress); !outcome.succeeded())
    throw std::runtime_error(formatted("{} cannot make a program on this host: a trial {}", name, outcome.describe()));
}

std::optional<Compiler> compiler_meeting(const CompilerChoice& choice, const fs::path& driver) {
  const auto found = read_compiler_probe(capture_process({.argv = compiler_probe({driver})}).output);
  return !found.empty() && choice.is_met_by(found.front()) ? std::optional(found.front()) : std::nullopt;
}

}  // namespace

CompilerInstall install_compiler(const CompilerChoice& choice, const OutputSink& progress) {
  if (const auto system = find_host_compiler(); system.path.empty())
    throw std::runtime_error("it uses the headers of the system's compiler; get that with: " + system.install_command);
  const auto lock = wait_for_turn(progress);
  fs::create_directories(own_compilers_folder());
  const auto root = resolved(own_compilers_folder()) / choice.name();
  const auto driver = own_compiler_in(root, choice.family);
  const auto marker = incomplete_marker(root);
  if (const auto existing = is_present(marker) ? std::nullopt : compiler_meeting(choice, driver)) return {*existing};
  write_file(marker, "");
  const auto* gcc = own_platform().cpu == Cpu::aarch64 ? "gxx_impl_linux-aarch64" : "gxx_impl_linux-64";
  const auto package = formatted("{}={}", choice.family == CompilerFamily::gcc ? gcc : "clangxx", choice.version);
  create_prefix(choice.name(), {package}, root, progress);
  write_drivers(root, choice.family);
  const auto compiler = compiler_meeting(choice, driver);
  if (!compiler) throw std::runtime_error(formatted("micromamba left no {} in {}", choice.name(), root.string()));
  prove_compiler(driver, choice.name(), progress);
  fs::remove_all(download_cache());
  fs::remove(marker);
  return {*compiler, true};
}

}  // namespace archgrid
