#include "server/notices/bisection_news.hpp"

#include "core/base/format.hpp"
#include "server/notices/run_notices.hpp"
#include "server/store/cells.hpp"
#include "server/store/commit_statuses.hpp"
#include "server/store/notices.hpp"
#include "server/store/runs.hpp"

namespace archgrid {
namespace {

void tell_answer(Connection& connection, const Bisection& bisection) {
  const auto view = bisection_view(connection, bisection);
  const auto run = find_run(connection, find_cell(connection, bisection.cell_id).value().run_id).value();
  const auto* commit = view.first_bad();
  const auto awaiting = notices_awaiting(connection, bisection.id);
  for (auto notice : awaiting) {
    add_answer(view, notice);
    rewrite_notice(connection, notice);
    release_notice(connection, notice.id);
  }
  if (awaiting.empty() && purpose_of(run.provenance) == RunPurpose::branch) {
    const auto title = commit == nullptr ? formatted("The bisection of {} has ended", branch_name_of(run))
                                         : formatted("{} was broken by {:.12}", branch_name_of(run), commit->id);
    insert_notice(connection, {NoticeKind::bisected, subject_of(run, ""), title, describe(view),
                               formatted("/cells/{}/bisection", bisection.cell_id)});
  }
  renew_comments(connection, run.id, commit == nullptr ? "" : commit->id);
  note_bisection_told(connection, bisection.id);
}

}  // namespace

void tell_bisections(Database& database) {
  for (const auto& bisection : database.read(untold_bisections)) {
    if (bisection.answer) database.write([&](Connection& connection) { tell_answer(connection, bisection); });
  }
}

}  // namespace archgrid
