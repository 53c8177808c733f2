#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/diagnosis/excerpt.hpp"
#include "core/diagnosis/rules.hpp"
#include "core/model/evidence.hpp"

namespace archgrid {

/// What is known besides the log. Each part may be empty.
struct DiagnosisFacts {
  std::optional<Arch> gpu;
  std::string driver;
  std::string toolkit;
  std::vector<InspectedBinary> binaries;
};

DiagnosisFacts facts_of(const Evidence& evidence);

struct Diagnosis {
  std::optional<Cause> cause;  // empty when no rule fits
  std::string fix;
  Strings excerpt;  // the lines that show the cause; without one, those around the first error
};

/// Finds the cause in a log of any size, in bounded memory.
class Diagnoser {
 public:
  explicit Diagnoser(DiagnosisFacts facts = {}) : facts_(std::move(facts)) {}

  void add_line(std::string_view raw_line);
  Diagnosis diagnosis() const;

 private:
  struct Finding {
    RuleMatch match;
    Strings lines;
    int lines_wanted = 0;
  };

  /// What the lines so far add up to.
  struct Suspicion {
    std::optional<Finding> finding;
    bool has_other_error = false;
    ExcerptFinder fallback;
  };

  void look_for_cause(std::string_view line);
  bool holds(RuleCondition condition) const;

  DiagnosisFacts facts_;
  Suspicion suspicion_;
  std::optional<Suspicion> before_test_;  // restored if the GoogleTest test under way passes
  std::string previous_line_;
};

Diagnosis diagnose_text(std::string_view text, const DiagnosisFacts& facts);

}  // namespace archgrid
