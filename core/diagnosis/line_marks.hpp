#pragma once

#include <bitset>
#include <cstddef>
#include <string>
#include <string_view>

#include "core/base/names.hpp"

namespace archgrid {

/// What a line is, apart from any cause. data/lines.yml describes and recognises each.
ARCHGRID_ENUM(LineMark, quotation, warning, warning_heading, status, placed_error, exception, other_error, echo,
              gpu_error, killed, frame, listing_start, listing, listing_end, test_start, test_pass, suite_start,
              suite_pass, command_pass, failure, python, build, windows, toolkit, driver, gpu);

class LineMarks {
 public:
  /// From the line alone, without its prefix.
  explicit LineMarks(std::string_view line);

  bool has(LineMark mark) const { return marks_.test(static_cast<std::size_t>(mark)); }
  void add(LineMark mark) { marks_.set(static_cast<std::size_t>(mark)); }

  bool is_error() const;

 private:
  std::bitset<32> marks_;
};

/// What the pattern of a mark captures in a line that has the mark, such as the version for `toolkit`.
std::string subject_of(LineMark mark, std::string_view line);

/// Without what was put before it on the way, such as a time or a rank's number.
std::string_view without_prefix(std::string_view line);

/// Whether a line is an error from a compiler, build tool, shell or test.
bool reports_error(std::string_view line);

/// Marks the lines of a log in turn. It adds what only earlier lines can tell: that a line is source code in a
/// traceback, or the rest of a warning.
class LineMarker {
 public:
  LineMarks mark(std::string_view line);

 private:
  static constexpr std::size_t none = std::string_view::npos;

  // The indentation of a line to which the deeper lines after it belong.
  std::size_t frame_indent_ = none;
  std::size_t warning_indent_ = none;
  bool is_after_heading_ = false;
  bool is_in_listing_ = false;
};

}  // namespace archgrid
