#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/base/names.hpp"
#include "core/base/strings.hpp"
#include "core/model/states.hpp"

namespace archgrid {

/// How far a matching line is to be believed, from least to most.
ARCHGRID_ENUM(Rank,
              notice,   // programs also print it and go on, so it counts only where no other error is reported
              symptom,  // true, but a later line may tell why
              error,    // the first of these is the cause
              root      // explains the errors before it too
);

ARCHGRID_ENUM(RuleCondition, always, driver_predates_toolkit, code_may_be_missing);

struct Rule {
  Cause cause = Cause::wrong_result;
  Rank rank = Rank::error;
  RuleCondition when = RuleCondition::always;
  Strings fixes;  // the first whose {names} all have values is used
};

struct RuleMatch {
  const Rule* rule;
  std::string subject;  // the last part that the pattern captured, such as a library's name
};

/// The rules of core/diagnosis/data that match, in their order. `text` is a line, or two with a newline between.
std::vector<RuleMatch> match_rules(std::string_view text);

/// Whether a line merely mentions errors, as quoted source does.
bool is_mere_mention(std::string_view line);

/// Whether a failed test's message shows values that were compared and differ.
bool shows_wrong_result(std::string_view message);

}  // namespace archgrid
