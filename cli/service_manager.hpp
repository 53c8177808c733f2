#pragma once

namespace archgrid {

/// Lets `systemctl start` return. Does nothing outside systemd.
void tell_systemd_ready();

}  // namespace archgrid
