#pragma once

#include <termios.h>

#include "process/supervised_process.hpp"

namespace archgrid {

// "The user's terminal" is this process's standard input.

/// A new pseudo-terminal with the modes and the size of the user's. The parent's end never blocks.
Channel make_pseudo_terminal();

/// The kernel tells the programs on that pseudo-terminal if this changes its size.
void copy_terminal_size_to(const Descriptor& pseudo_terminal);

/// While it exists, the user's terminal passes on each key as it is, so that Ctrl-C and Ctrl-Z send no signal here.
class RawTerminal {
 public:
  RawTerminal();
  RawTerminal(const RawTerminal&) = delete;
  RawTerminal& operator=(const RawTerminal&) = delete;
  ~RawTerminal();

 private:
  termios usual_modes_;
};

}  // namespace archgrid
