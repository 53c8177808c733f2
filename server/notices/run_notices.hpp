#pragma once

#include "core/model/notice.hpp"
#include "core/model/run.hpp"
#include "server/views/bisection_view.hpp"

namespace archgrid {

class Connection;

// The words of the notices about a run of a branch. The run is whole.

NoticeSubject subject_of(const Run& run, const std::string& rule_key);

/// "solver on main".
std::string branch_name_of(const Run& run);

Notice broken_notice(Connection& connection, const Run& run, const std::vector<const Cell*>& cells,
                     const std::string& rule_key);

/// Puts the answer of a bisection in a notice of a break.
void add_answer(const BisectionView& view, Notice& notice);

/// `lines` say how each failure has ended.
Notice mended_notice(Connection& connection, const Run& run, const Strings& lines, std::size_t still_failing,
                     const std::string& rule_key);

Notice unfinished_notice(const Run& run, const std::string& rule_key);

}  // namespace archgrid
