#include "core/display/run_markdown.hpp"

#include "core/base/first_few.hpp"
#include "core/base/format.hpp"
#include "core/base/terminal_text.hpp"
#include "core/display/gpu_work_text.hpp"
#include "core/display/markdown.hpp"
#include "core/verdict/measure_text.hpp"
#include "core/verdict/rehearsal_text.hpp"

namespace archgrid {
namespace {

std::string code(const std::string& text) { return markdown_code(shortened(plain_text(text), 1000)); }

std::string cell_link(const Run& run, const Cell& cell, const std::string& server_url) {
  const auto label = code(describe(combination_of(cell.values), run.keys));
  return server_url.empty() ? label : formatted("{} ([log]({}/cells/{}))", label, server_url, cell.id);
}

std::string heading(const Run& run, const std::string& server_url) {
  auto text = formatted("### {}: {}\n\n{}.", code(run.project.name), run.verdict ? name_of(*run.verdict) : "under way",
                        run.summary);
  const bool is_merge = run.provenance.ref.starts_with("refs/pull/") && run.provenance.ref.ends_with("/merge");
  if (run.source.kind == SourceKind::commit)
    text += formatted(" Commit `{:.12}`{}.", run.source.digest, is_merge ? ", the merge with its base" : "");
  if (!server_url.empty()) text += formatted(" [Run {1}]({0}/runs/{1})", server_url, run.id);
  return text + "\n\n";
}

/// Empty if the grid says it all.
std::string explanation(const Cell& cell, bool quotes_logs) {
  // The run's problems and warnings tell of breaches.
  auto without_breaches = cell;
  without_breaches.measure = {};
  if (cell.expected || !needs_attention(without_breaches)) return {};
  const auto outcome = explained(cell.outcome);
  auto text =
      formatted("**{}**{}\n\n", name_of(cell.state()), outcome.reason.empty() ? "" : ": " + code(outcome.reason));
  if (outcome.cause) text += formatted("Cause: `{}`\n\n", name_of(*outcome.cause));
  if (!outcome.fix.empty()) text += formatted("Fix: {}\n\n", code(outcome.fix));
  for (const auto& warning : outcome.warnings) text += formatted("Warning: {}\n\n", code(warning));
  if (quotes_logs && !outcome.excerpt.empty())
    text += markdown_code_block(plain_text(join(outcome.excerpt, "\n"))) + "\n";
  return text;
}

/// Cells that went wrong in the same words are listed together.
void add_explanations(const Run& run, const RunMarkdownOptions& options, Strings& blocks) {
  constexpr std::size_t max_links = 6;
  Strings order;
  std::map<std::string, Strings> links;
  for (const auto& cell : run.cells) {
    const auto text = explanation(cell, options.quotes_logs);
    if (text.empty()) continue;
    if (!links.contains(text)) order.push_back(text);
    links[text].push_back(cell_link(run, cell, options.server_url));
  }
  for (const auto& text : order)
    blocks.push_back(formatted("#### {}\n\n{}", join(first_few(links[text], max_links), ", "), text));
}

std::string first_lines(Strings lines) {
  constexpr std::size_t max_lines = 20;
  return join(first_few(std::move(lines), max_lines, "- "), "\n");
}

std::string rehearsal_list(const Run& run) {
  Strings lines;
  for (const auto& cell : run.cells) {
    if (!was_rehearsed_on_card(cell)) continue;
    const auto& rehearsal = cell.outcome.rehearsal.value();
    auto line = formatted("- {}: {}", code(describe(combination_of(cell.values), run.keys)), code(describe(rehearsal)));
    for (const auto& note : rehearsal_notes(rehearsal)) line += " " + code(note);
    lines.push_back(line);
  }
  return lines.empty() ? "" : formatted("**Rehearsals**\n\n{}\n\n", first_lines(lines));
}

std::string movement_list(const Run& run, const std::string& server_url) {
  Strings lines;
  for (const auto& line : describe_movements(run)) lines.push_back("- " + code(line));
  if (lines.empty()) return {};
  const auto link =
      server_url.empty() ? "" : formatted(" ([all measurements]({}/runs/{}/measurements))", server_url, run.id);
  return formatted("**Moved**{}\n\n{}\n\n", link, join(lines, "\n"));
}

/// A line for each cell that ran tests with a card.
std::string coverage_list(const Run& run, const std::string& server_url) {
  Strings lines;
  for (const auto& cell : run.cells) {
    const auto work = describe_gpu_work(cell);
    if (work.empty()) continue;
    // Only the counts are archgrid's own words.
    lines.push_back(formatted("- {}: {}", code(describe(combination_of(cell.values), run.keys)),
                              cell.outcome.gpu_work.witnessed ? work : code(work)));
  }
  if (lines.empty()) return {};
  const auto link = server_url.empty() ? "" : formatted(" ([what never ran]({}/runs/{}/kernels))", server_url, run.id);
  return formatted("**Kernels**{}\n\n{}\n\n", link, first_lines(lines));
}

}  // namespace

std::string run_markdown(const Run& run, const RunMarkdownOptions& options) {
  Strings blocks{heading(run, options.server_url)};
  std::string broken;
  for (const auto& cell : run.cells) {
    if (contains(options.newly_broken_cells, cell.id))
      broken += formatted("- {}\n", cell_link(run, cell, options.server_url));
  }
  if (!broken.empty()) blocks.push_back("**Newly broken**\n\n" + broken + "\n");
  blocks.push_back(grid_markdown(arrange_cells(run.cells, run.keys)) + "\n");
  for (const auto& axis : run.guilty_axes) blocks.push_back(code(axis.summary) + "\n\n");
  for (const auto& problem : run.problems) blocks.push_back(formatted("Problem: {}\n\n", code(problem)));
  for (const auto& warning : run.warnings) blocks.push_back(formatted("Warning: {}\n\n", code(warning)));
  add_explanations(run, options, blocks);
  blocks.push_back(movement_list(run, options.server_url));
  blocks.push_back(rehearsal_list(run));
  blocks.push_back(coverage_list(run, options.server_url));

  constexpr std::string_view omission = "More is left out, for lack of room.\n\n";
  std::string text;
  bool is_whole = true;
  for (const auto& block : blocks) {
    const bool fits = text.size() + block.size() + omission.size() <= options.max_bytes;
    if (fits) text += block;
    is_whole = is_whole && fits;
  }
  return is_whole || options.max_bytes < omission.size() ? text : text.append(omission);
}

}  // namespace archgrid
