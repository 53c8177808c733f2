#pragma once

#include "core/carry/bundle_report.hpp"

namespace archgrid {

/// Takes what names a machine or its user out of text that leaves the machine.
class Anonymiser {
 public:
  /// Replaces `word` wherever it is not part of a longer word, in any case. Longer words go first.
  void hide(const std::string& word, const std::string& replacement);

  std::string apply(std::string text) const;
  void apply(Evidence& evidence) const;
  void apply(ReportedCell& cell) const;

 private:
  std::vector<std::pair<std::string, std::string>> replacements_;
};

}  // namespace archgrid
