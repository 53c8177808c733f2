#include "server/pages/parts.hpp"

#include "core/base/url.hpp"
#include "core/display/cause_title.hpp"
#include "core/display/source_links.hpp"
#include "core/verdict/rehearsal_text.hpp"
#include "server/store/commits.hpp"

namespace archgrid {
namespace {

constexpr std::int64_t changes_per_page = 50;

std::string age_of(std::int64_t time_ms) {
  const auto minutes = (unix_time_ms() - time_ms) / 60'000;
  if (minutes < 1) return "just now";
  if (minutes < 120) return formatted("{} min ago", minutes);
  return minutes < 48 * 60 ? formatted("{} hours ago", minutes / 60) : formatted("{} days ago", minutes / (24 * 60));
}

std::string describe_change(ChangeKind kind) {
  switch (kind) {
    case ChangeKind::broken: return "newly broken";
    case ChangeKind::still_failing: return "still failing";
    case ChangeKind::same: return "the same";
    default: return name_of(kind);
  }
}

}  // namespace

Json look_part(const CellLook& look) {
  return {{"style", look.style}, {"symbol", look.symbol}, {"word", look.word}, {"detail", look.detail}};
}

Json look_part(const Cell& cell) {
  auto look = look_of(cell);
  if (std::string_view(look.style) != "passed") return look_part(look);
  if (cell.outcome.gpu_work.witnessed) {
    look.detail += ", witnessed";
  } else {
    look.style = "passed unwitnessed";
  }
  return look_part(look);
}

Json cause_part(std::optional<Cause> cause) {
  if (!cause) return {};
  return {{"id", *cause}, {"title", title_of(*cause)}};
}

Json time_part(std::optional<std::int64_t> time_ms) {
  if (!time_ms) return {};
  return {{"exact", utc_text(*time_ms)}, {"age", age_of(*time_ms)}};
}

Json cell_part(const Cell& cell, const CellNames& names) {
  return {{"id", cell.id},
          {"label", names.of(cell)},
          {"look", look_part(cell)},
          {"cause", cause_part(cause_of(cell.outcome))},
          {"reason", from_source_root(cell.outcome.rehearsal ? explained(cell.outcome).reason : cell.outcome.reason)},
          {"warnings", cell.outcome.warnings},
          {"breaches", cell.measure.breaches}};
}

Json source_part(Connection& connection, const Project& project, const Source& source) {
  return {{"kind", source.kind},
          {"digest", source.digest.substr(0, 12)},
          {"url", commit_url(source)},
          {"subject", find_commit(connection, project.id, source.digest).subject}};
}

Strings facts_of(const Run& run) {
  Strings facts;
  const auto& provenance = run.provenance;
  if (!provenance.ref.empty()) facts.push_back(short_ref(provenance.ref));
  if (provenance.pull_request) facts.push_back(formatted("pull request {}", *provenance.pull_request));
  if (provenance.dirty) facts.emplace_back("uncommitted changes");
  if (provenance.trust != Trust::trusted) facts.push_back(name_of(provenance.trust));
  if (provenance.bisection_id) facts.emplace_back("probe of a bisection");
  if (run.local) facts.emplace_back("local run");
  return facts;
}

Json run_part(Connection& connection, const Run& run) {
  static const std::map<std::optional<Verdict>, CellLook> looks{{std::nullopt, {"untested", "…", "running"}},
                                                                {Verdict::failed, {"failed", "✗", "failed"}},
                                                                {Verdict::incomplete, {"missed", "!", "incomplete"}},
                                                                {Verdict::built, {"built", "○", "built only"}},
                                                                {Verdict::passed, {"passed", "✓", "passed"}}};
  return {{"id", run.id},
          {"look", look_part(looks.at(run.verdict))},
          {"source", source_part(connection, run.project, run.source)},
          {"facts", facts_of(run)},
          {"time", time_part(run.created_at_ms)}};
}

Json runs_part(Connection& connection, const std::vector<Run>& runs) {
  return parts_of(runs, [&](const Run& run) { return run_part(connection, run); });
}

Json trouble_part(const Notice& notice) {
  return {{"title", notice.title},
          {"body", notice.body},
          {"path", notice.path},
          {"style", notice.kind == NoticeKind::dropped_out ? "missed" : "failed"},
          {"time", time_part(notice.created_at_ms)}};
}

Json changes_part(Comparison comparison, const CellNames& names, const Request& request) {
  const auto page = request.page(changes_per_page, 1000);
  const auto view = comparison_view(std::move(comparison), page);
  Strings phrases;
  for (const auto& [kind, count] : view.counts) phrases.push_back(formatted("{} {}", count, describe_change(kind)));
  Json part{{"tally", join(phrases, ", ")},
            {"pager", pager_part(request, page, view.next_offset)},
            {"changes", Json::array()}};
  for (const auto& change : view.changes) {
    part["changes"].push_back(
        {{"kind", change.kind},
         {"kind_words", describe_change(change.kind)},
         {"label", change.after ? names.of(*change.after) : names.of(change.values)},
         {"before", change.before ? cell_part(*change.before, names) : Json()},
         {"after", change.after ? cell_part(*change.after, names) : Json()},
         {"broken_tests", join(change.broken_tests, ", ")},
         {"fixed_tests", join(change.fixed_tests, ", ")},
         {"moved", parts_of(change.moved, [](const Movement& movement) { return describe(movement); })},
         {"host_changes", change.host_changes}});
  }
  return part;
}

Json tabs_part(const Project& project, const std::string& ref, const std::string& current) {
  auto links = Json::array();
  for (const auto& [word, name] : {std::pair<std::string, const char*>{"", "Matrix"},
                                   {"check", "Will it run on mine?"},
                                   {"tests", "Tests"},
                                   {"measurements", "Measurements"},
                                   {"runs", "Runs"},
                                   {"compare", "Compare"}}) {
    const auto path = formatted("/projects/{}{}{}", project.id, word.empty() ? "" : "/", word);
    const bool is_about_a_ref = word != "runs" && word != "compare";
    links.push_back({{"name", name},
                     {"url", with_query(path, {{"ref", is_about_a_ref ? ref : ""}})},
                     {"is_current", word == current},
                     {"needs_server", word == "compare"}});
  }
  return {{"project", project}, {"links", std::move(links)}};
}

Json pager_part(const Request& request, const Page& page, NextOffset next_offset, const std::string& name) {
  if (page.offset == 0 && !next_offset) return {};
  const auto url_at = [&](std::int64_t offset) {
    return request.target_with(name, offset > 0 ? std::to_string(offset) : "");
  };
  return {{"previous", page.offset > 0 ? url_at(page.offset - page.limit) : ""},
          {"next", next_offset ? url_at(*next_offset) : ""}};
}

std::string describe_duration(std::int64_t duration_ms) {
  if (duration_ms < 1000) return formatted("{} ms", duration_ms);
  if (duration_ms < 120'000) return formatted("{:.1f} s", static_cast<double>(duration_ms) / 1000);
  return formatted("{} min", duration_ms / 60'000);
}

}  // namespace archgrid
