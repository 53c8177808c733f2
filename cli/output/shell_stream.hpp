#pragma once

#include <ostream>
#include <string_view>

#include "cli/output/log_text.hpp"
#include "core/base/secret_masker.hpp"

namespace archgrid {

/// Passes on one stream of a shell's output. Someone who types at a terminal gets each byte at once. What piped
/// commands print may end in a CI job's log, so secrets are masked in it, and it goes through `for_console`.
class ShellStream {
 public:
  ShellStream(std::ostream& target, SecretMasker masker);
  ShellStream(const ShellStream&) = delete;
  ShellStream& operator=(const ShellStream&) = delete;
  ~ShellStream();

  /// Throws if the reader has gone, which ends the shell.
  void write(std::string_view bytes);

 private:
  void write_masked(std::string_view bytes);

  std::ostream& target_;
  SecretMasker masker_;
  PlainLines lines_;
  bool is_typed_;
};

}  // namespace archgrid
