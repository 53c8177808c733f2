#include "cli/output/shell_stream.hpp"

#include <string>
#include <utility>

#include "core/base/console.hpp"
#include "core/base/files.hpp"
#include "process/interactive.hpp"

namespace archgrid {

ShellStream::ShellStream(std::ostream& target, SecretMasker masker)
    : target_(target), masker_(std::move(masker)), is_typed_(interactive_input() == InputKind::terminal) {}

ShellStream::~ShellStream() {
  write_masked(masker_.finish());
  target_ << for_console(lines_.finish()) << std::flush;
}

void ShellStream::write(std::string_view bytes) {
  if (is_typed_) {
    target_ << bytes << std::flush;
  } else {
    write_masked(masker_.feed(bytes));
  }
  if (!target_) throw_errno("cannot pass on the shell's output");
}

/// `for_console` needs whole lines. Where it does nothing, the bytes stay as they are, so that files can be piped out.
void ShellStream::write_masked(std::string_view bytes) {
  target_ << (is_in_github_actions() ? for_console(lines_.feed(bytes)) : std::string(bytes)) << std::flush;
}

}  // namespace archgrid
