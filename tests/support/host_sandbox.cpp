#include "tests/support/host_sandbox.hpp"

#include "agent/inventory/host_environment.hpp"
#include "agent/inventory/toolkit_search.hpp"
#include "core/base/json.hpp"
#include "tests/support/locations.hpp"

namespace archgrid::test {

const Toolkit& real_toolkit() {
  static const auto toolkits = ToolkitFinder({}).find();
  for (const auto& toolkit : toolkits) {
    const bool is_self_contained = fs::path(toolkit.root) / "bin/nvcc" == toolkit.nvcc;
    if (is_self_contained && toolkit.version.starts_with("13.0.") && contains(toolkit.libraries, "cusolver") &&
        contains(toolkit.libraries, "nvrtc"))
      return toolkit;
  }
  throw std::runtime_error("these tests need a CUDA toolkit: archgrid toolkit install 13.0");
}

fs::path copy_compiler(const fs::path& root) {
  fs::create_directories(root / "bin");
  for (const char* file : {"bin/nvcc", "bin/nvcc.profile"}) {
    fs::copy_file(fs::path(real_toolkit().root) / file, root / file);
  }
  return root / "bin/nvcc";
}

void write_script(const fs::path& path, const std::string& body) {
  write_file(path, "#!/bin/sh\n" + body + "\n");
  fs::permissions(path, fs::perms::owner_all);
}

HostSandbox::HostSandbox() : environment{{"HOME", home}, {"PATH", environment_value("PATH")}} {
  driver.add_to(environment);
}

CapturedProcess HostSandbox::archgrid(Strings arguments, const std::stop_token& stop) const {
  arguments.insert(arguments.begin(), archgrid_binary());
  return capture_process({.argv = arguments, .environment = environment, .timeout = std::chrono::minutes(10)}, stop);
}

std::vector<Toolkit> HostSandbox::toolkits_in_home() const {
  auto toolkits = parse_json(archgrid({"toolkit", "list", "--json"}).output).at("toolkits").get<std::vector<Toolkit>>();
  std::erase_if(toolkits, [this](const Toolkit& toolkit) { return !toolkit.root.starts_with(home.string()); });
  return toolkits;
}

}  // namespace archgrid::test
