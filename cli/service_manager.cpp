#include "cli/service_manager.hpp"

#include <cstddef>

#include <sys/socket.h>
#include <sys/un.h>

#include "agent/inventory/host_environment.hpp"

namespace archgrid {

void tell_systemd_ready() {
  auto name = environment_value("NOTIFY_SOCKET");
  if (name.empty()) return;
  if (name[0] == '@') name[0] = '\0';  // an abstract socket
  sockaddr_un address{.sun_family = AF_UNIX};
  const auto length = offsetof(sockaddr_un, sun_path) + name.copy(address.sun_path, sizeof address.sun_path);
  const Descriptor channel(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  constexpr std::string_view message = "READY=1";
  sendto(channel.number(), message.data(), message.size(), 0, reinterpret_cast<const sockaddr*>(&address), length);
}

}  // namespace archgrid
