#pragma once

#include "core/model/inventory.hpp"
#include "process/process.hpp"
#include "tests/support/stand_in_driver.hpp"

namespace archgrid::test {

/// The host's real CUDA 13.0, which scripts/test installs. Throws if it has none.
const Toolkit& real_toolkit();

/// A second installation of the real compiler, with no headers or libraries. Returns its nvcc.
fs::path copy_compiler(const fs::path& root);

void write_script(const fs::path& path, const std::string& body);

/// Runs archgrid with an empty home folder, the stand-in driver, and none of the caller's CUDA settings.
struct HostSandbox {
  HostSandbox();

  CapturedProcess archgrid(Strings arguments, const std::stop_token& stop = {}) const;

  /// What `toolkit list` finds below the home folder.
  std::vector<Toolkit> toolkits_in_home() const;

  TemporaryFolder folder;
  fs::path home = folder.path();
  fs::path own_toolkits = home / ".local/share/archgrid/toolkits";
  StandInDriver driver;
  Environment environment;
};

}  // namespace archgrid::test
