#include "process/terminal.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <utility>

namespace archgrid {
namespace {

termios modes_of_users_terminal() {
  termios modes{};
  if (tcgetattr(STDIN_FILENO, &modes) != 0) throw_errno("cannot read the terminal's modes");
  return modes;
}

}  // namespace

Channel make_pseudo_terminal() {
  constexpr int flags = O_RDWR | O_NOCTTY | O_CLOEXEC;
  Descriptor parent(posix_openpt(flags | O_NONBLOCK));
  std::array<char, 64> name{};
  if (!parent || unlockpt(parent.number()) != 0 || ptsname_r(parent.number(), name.data(), name.size()) != 0)
    throw_errno("cannot make a pseudo-terminal");
  Descriptor child(open(name.data(), flags));
  const auto modes = modes_of_users_terminal();
  if (!child || tcsetattr(child.number(), TCSANOW, &modes) != 0) throw_errno("cannot open a pseudo-terminal");
  copy_terminal_size_to(parent);
  return {std::move(parent), std::move(child)};
}

void copy_terminal_size_to(const Descriptor& pseudo_terminal) {
  if (winsize size{}; ioctl(STDIN_FILENO, TIOCGWINSZ, &size) == 0) ioctl(pseudo_terminal.number(), TIOCSWINSZ, &size);
}

RawTerminal::RawTerminal() : usual_modes_(modes_of_users_terminal()) {
  auto modes = usual_modes_;
  cfmakeraw(&modes);
  if (tcsetattr(STDIN_FILENO, TCSADRAIN, &modes) != 0) throw_errno("cannot set the terminal's modes");
}

RawTerminal::~RawTerminal() { tcsetattr(STDIN_FILENO, TCSADRAIN, &usual_modes_); }

}  // namespace archgrid
