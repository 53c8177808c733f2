#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/names.hpp"
#include "core/model/states.hpp"

namespace archgrid {

/// How far a matching line is to be believed, from least to most.
ARCHGRID_ENUM(Rank,
              topic,    // as vague, but within one line, and only if no vague rule fits
              vague,    // counts only in the error that ended the run, and only if no higher rank fits
              warning,  // counts unless an error that has nothing to do with the card ended the run
              error,    // the first of these is the cause
              root      // explains the errors before it too
);

ARCHGRID_ENUM(RuleCondition, always, driver_predates_toolkit, code_may_be_missing, toolkit_predates_release);

/// Who reads a fix, as far as that is known.
ARCHGRID_ENUM(Reader,
              cell,     // has a matrix file, and a cell that failed
              package,  // runs a Python package that somebody else built
              windows);

struct Fix {
  std::optional<Reader> reader;  // empty for anybody
  std::string text;
};

struct Rule {
  Cause cause = Cause::wrong_result;
  Rank rank = Rank::error;
  RuleCondition when = RuleCondition::always;
  std::string release;              // the CUDA that added or removed what the rule finds
  std::vector<Cause> gives_way_to;  // causes of which the rule may find a mere symptom
  std::vector<Fix> fixes;           // the first that fits the reader, and whose {names} all have values, is used
};

struct RuleMatch {
  const Rule* rule;
  std::size_t offset;
  std::string subject;  // the last part that the pattern captured, such as a library's name
};

/// The rules of core/diagnosis/data that match, the most exact first. `text` is a line, or two with a newline between.
std::vector<RuleMatch> match_rules(std::string_view text);

/// The first rule of rank `topic` that fits, or null. `match_rules` leaves these out.
const Rule* rule_for_topic_of(std::string_view line);

/// Throws for a wrong pattern in the data, which would otherwise show only when a log needs it.
void check_all_rules();

/// Also true of none.
bool are_all_vague(const std::vector<RuleMatch>& matches);

/// Whether a failed test's message shows values that were compared and differ.
bool shows_wrong_result(std::string_view message);

}  // namespace archgrid
