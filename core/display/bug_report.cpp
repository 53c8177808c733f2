#include "core/display/bug_report.hpp"

#include "core/base/format.hpp"
#include "core/base/terminal_text.hpp"
#include "core/display/gpu_work_text.hpp"
#include "core/display/markdown.hpp"
#include "core/verdict/rehearsal_text.hpp"
#include "core/verdict/reproduction.hpp"

namespace archgrid {
namespace {

std::string list_evidence(const Evidence& evidence) {
  std::string list;
  const auto add = [&](const char* label, const std::string& text) {
    if (!text.empty()) list += formatted("- {}: {}\n", label, markdown_code(text));
  };
  for (const auto& card : evidence.cards) add("Card", formatted("{} ({})", card.name, name_of(card.capability)));
  if (evidence.platform) add("Platform", describe(*evidence.platform));
  add("Driver", evidence.driver);
  add("Toolkit", evidence.toolkit);
  add("Host compiler", evidence.host_compiler.substr(0, evidence.host_compiler.find(" (")));
  if (evidence.image) add("Image", formatted("{} ({})", evidence.image->name, evidence.image->digest));
  add("Built for", name_of(evidence.arch));
  for (const auto& binary : evidence.binaries) {
    add("Binary", formatted("{}: {}{}", binary.path, join(binary.targets, ", "),
                            binary.verdict ? formatted(" ({})", name_of(*binary.verdict)) : ""));
  }
  for (const auto& library : evidence.libraries) add("Library", library.substr(library.rfind('/') + 1));
  return list;
}

}  // namespace

std::string bug_report(const Run& run, const Cell& cell) {
  const auto label = describe(combination_of(cell.values), run.keys);
  auto text =
      formatted("### {}: {} with {}\n\n", markdown_code(run.project.name), name_of(cell.state()), markdown_code(label));
  const auto outcome = explained(cell.outcome);
  if (!outcome.reason.empty()) text += markdown_code(outcome.reason) + "\n\n";
  if (outcome.cause) text += formatted("**Cause:** {}\n\n", name_of(*outcome.cause));
  if (!outcome.excerpt.empty()) text += markdown_code_block(join(outcome.excerpt, "\n")) + "\n";
  if (!outcome.fix.empty()) text += formatted("**Suggested fix:** {}\n\n", markdown_code(outcome.fix));
  for (const auto& axis : run.guilty_axes) {
    if (is_failure(cell.state()) && ran_tests(cell.state()) == (axis.phase == Phase::test))
      text += markdown_code(axis.summary) + "\n\n";
  }
  if (ran_tests(cell.state())) text += formatted("- Tests: {}\n", describe(cell.tests));
  if (const auto work = describe_gpu_work(cell); !work.empty())
    text += formatted("- On the card: {}\n", markdown_code(work));
  if (was_rehearsed_on_card(cell))
    text += formatted("- Only {}. {}\n", markdown_code(describe(outcome.rehearsal.value())), rehearsal_caveat);
  for (const auto& test : cell.failed_tests) text += formatted("- Failed: {}\n", markdown_code(test));
  for (const auto& warning : cell.outcome.warnings) text += formatted("- Warning: {}\n", markdown_code(warning));
  text += formatted("- Source: {} {}{}\n", name_of(run.source.kind), markdown_code(run.source.digest.substr(0, 12)),
                    run.provenance.dirty ? ", with uncommitted changes" : "");
  return plain_text(text + list_evidence(cell.outcome.evidence) + "\nTo reproduce:\n\n" +
                    markdown_code_block(reproduce_command(run, cell)));
}

}  // namespace archgrid
