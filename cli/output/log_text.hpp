#pragma once

#include <string>
#include <string_view>

namespace archgrid {

/// Makes a stream of a program's output safe to show: whole lines of plain text, in bounded memory. A carriage return
/// ends a line too, as progress bars use it. What it returns has yet to go through `for_console`.
class PlainLines {
 public:
  /// The lines that these bytes complete. One of more than a MiB is broken.
  std::string feed(std::string_view bytes);

  /// A last line that lacks its newline, with one.
  std::string finish();

 private:
  std::string pending_;
  bool follows_return_ = false;  // so a newline ends no further line
};

/// `lines` end with newlines.
std::string with_prefix(std::string_view prefix, std::string_view lines);

/// The last line of a log's end that says anything. The step's last mark of progress, such as "[12/300]", comes
/// before it if it has none of its own.
std::string last_activity(std::string_view log_end);

}  // namespace archgrid
