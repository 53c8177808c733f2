#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/diagnosis/excerpt.hpp"
#include "core/diagnosis/line_marks.hpp"
#include "core/diagnosis/rules.hpp"
#include "core/diagnosis/situation.hpp"

namespace archgrid {

struct Diagnosis {
  std::optional<Cause> cause;  // empty when no rule fits
  std::string fix;
  Strings excerpt;  // the lines that show the cause; without one, those around the error that says most
};

/// Finds the cause in a log of any size, in bounded memory.
class Diagnoser {
 public:
  explicit Diagnoser(DiagnosisFacts facts = {}) : situation_(std::move(facts)) {}

  void add_line(std::string_view raw_line);
  Diagnosis diagnosis() const;

 private:
  struct Finding {
    RuleMatch match;
    Rank rank;
    std::string line;
    Strings lines;
    int lines_wanted = 0;
  };

  /// What the lines up to some point added up to. Errors in what then passes were provoked on purpose, or survived.
  struct Checkpoint {
    bool is_open = false;
    std::size_t findings = 0;
    bool has_error = false;
    bool has_unrelated_error = false;
    ExcerptFinder::Error error;
  };

  void follow_passes(const LineMarks& marks);
  void go_back_to(Checkpoint& checkpoint);
  void look_for_cause(std::string_view line, const LineMarks& marks);
  template <typename Predicate>
  const Finding* first_of_highest_rank(const Predicate& is_wanted) const;
  Diagnosis from_vague_rules() const;

  Situation situation_;
  LineMarker marker_;
  ExcerptFinder excerpt_;
  std::vector<Finding> findings_;  // the first of each rule at each rank
  bool has_error_ = false;
  bool has_unrelated_error_ = false;
  bool has_passed_ = false;
  Checkpoint before_test_;
  Checkpoint before_suite_{.is_open = true};
  std::string previous_line_;
  bool may_continue_previous_ = false;
};

Diagnosis diagnose_text(std::string_view text, const DiagnosisFacts& facts);

}  // namespace archgrid
