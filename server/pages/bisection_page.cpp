#include "server/pages/bisection_page.hpp"

#include <span>

#include "server/base/refusal.hpp"
#include "server/bisection/start.hpp"
#include "server/pages/pages.hpp"
#include "server/pages/parts.hpp"
#include "server/pages/render.hpp"
#include "server/store/cells.hpp"
#include "server/views/stored_matrix.hpp"

namespace archgrid {
namespace {

constexpr std::size_t max_shown_candidates = 50;

Json listed_commit_part(const Commit& commit) {
  return {{"digest", commit.id.substr(0, 12)}, {"subject", commit.subject}, {"author", commit.author}};
}

BisectionView with_plain_name(Connection& connection, BisectionView view) {
  const auto cell = find_cell(connection, view.bisection.cell_id).value();
  view.label = cell_names(connection, cell.run_id).of(cell);
  return view;
}

Json answer_part(const BisectionView& view) {
  const auto shown = std::span(view.candidates).first(std::min(view.candidates.size(), max_shown_candidates));
  return {{"headline", headline_of(view)},
          {"candidates", parts_of(shown, listed_commit_part)},
          {"more", view.candidates.size() > shown.size() ? Json(view.candidates.size() - shown.size()) : Json()},
          {"host_changes", view.host_changes}};
}

Json probe_part(const ProbeView& probe) {
  return {{"cell", cell_part(probe.cell, {})}, {"commit", listed_commit_part(probe.commit)}, {"result", probe.result}};
}

}  // namespace

Json bisect_part(Connection& connection, const Run& run, const Cell& cell, const std::optional<BisectionView>& view,
                 const Request& request) {
  const auto& caller = request.caller;
  if (!why_not_bisectable(run, cell).empty()) return {};
  const bool can_start = !view || (view->bisection.answer && view->first_bad() == nullptr);
  const bool may_start =
      caller.has_role(Role::trigger) && is_in_scope(run.project.repository, caller.token.value().scope);
  return {{"cell_id", cell.id},
          {"server_url", request.server_url},
          {"answer", view ? answer_part(with_plain_name(connection, *view)) : Json()},
          {"has_button", can_start && may_start},
          {"needs_role", can_start && !may_start}};
}

Response bisection_page(Context& context, const Request& request) {
  return context.database.read([&](Connection& connection) {
    const auto view = with_plain_name(
        connection, found(find_bisection_view(connection, request.id()), "bisection of cell", request.id()));
    const auto& bisection = view.bisection;
    const Json data{{"tabs", tabs_part(find_project_of(connection, Subject::cell, request.id()).value())},
                    {"cell_id", bisection.cell_id},
                    {"good_cell_id", bisection.good_cell_id},
                    {"good", listed_commit_part(view.good)},
                    {"bad", listed_commit_part(view.bad)},
                    {"tests", join(bisection.tests, ", ")},
                    {"answer", answer_part(view)},
                    {"probes", parts_of(view.probes, probe_part)},
                    {"is_live", !bisection.answer}};
    return render_page("bisection", "Bisection of " + view.label, data);
  });
}

Response press_bisect(Context& context, const Request& request) {
  const auto bisection = context.database.write([&](Connection& connection) {
    return find_bisection(connection, start_bisection(connection, request.id(), {})).value();
  });
  return {.status = 303, .location = formatted("/cells/{}/bisection", bisection.cell_id)};
}

}  // namespace archgrid
