#include "agent/carry/own_names.hpp"

#include <pwd.h>
#include <unistd.h>

#include <array>

#include "agent/inventory/host_environment.hpp"

namespace archgrid {

Anonymiser anonymiser_of_own_names() {
  Anonymiser anonymiser;
  const auto host = machine_name();
  for (const auto& name : {host, host.substr(0, host.find('.'))}) anonymiser.hide(name, "[host]");
  for (const auto* variable : {"USER", "LOGNAME", "SUDO_USER"}) anonymiser.hide(environment_value(variable), "[user]");
  anonymiser.hide(environment_value("HOME"), "~");
  if (const passwd* user = getpwuid(geteuid())) {
    const std::string details = user->pw_gecos;
    anonymiser.hide(user->pw_name, "[user]");
    anonymiser.hide(details.substr(0, details.find(',')), "[user]");
    anonymiser.hide(user->pw_dir, "~");
  }
  return anonymiser;
}

std::string machine_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

}  // namespace archgrid
