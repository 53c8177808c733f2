#include "core/starter/starter_matrix.hpp"

#include "core/base/format.hpp"
#include "core/base/json_fwd.hpp"
#include "core/base/terminal_text.hpp"
#include "core/cuda/knowledge.hpp"
#include "core/starter/text_search.hpp"

namespace archgrid {
namespace {

constexpr std::size_t max_listed_candidates = 6;

/// For text from the project: nothing in it may end a line of YAML, or drive a terminal.
std::string on_one_line(const std::string& text) {
  return with_replaced(plain_text(text), R"([\t\n]|\xC2\x85|\xE2\x80[\xA8\xA9])", " ");
}

std::string prefixed_lines(const std::string& prefix, const Strings& lines) {
  std::string text;
  for (const auto& line : lines) text += prefix + on_one_line(shortened(line, 1000)) + "\n";
  return text;
}

Strings lines_of_guess(const std::string& first_line, const Strings& candidates) {
  Strings lines{first_line};
  for (const auto& candidate : candidates) {
    if (lines.size() > max_listed_candidates) {
      lines.push_back(formatted("  and {} more", candidates.size() - max_listed_candidates));
      break;
    }
    lines.push_back("  or: " + candidate);
  }
  return lines;
}

Strings remarks_on(const GuessedScript& script) {
  Strings lines;
  for (const auto& guess : script.guesses)
    append_all(lines, lines_of_guess("Guess: " + guess.choice, guess.candidates));
  append_all(lines, script.notes);
  return lines;
}

std::string axes_text(const Starter& starter) {
  std::string text = "matrix:\n  arch:\n";
  for (const auto& arch : starter.archs) {
    const auto cards = card_names(require_arch(arch));
    text += formatted("    - {}{}\n", arch, cards.empty() ? "" : "  # " + cards);
  }
  text += "  # 'archgrid toolkit install 12.8' gets another.\n  toolkit:\n";
  for (const auto& toolkit : starter.toolkits) text += formatted("    - \"{}\"\n", toolkit);
  for (const auto& toolkit : starter.advice.toolkits) {
    if (!contains(starter.toolkits, toolkit)) text += formatted("    # - \"{}\"  # in the workflows\n", toolkit);
  }
  return text +
         "  # Any other axis is yours, and reaches the steps as a variable: this one as $MATRIX_PRECISION.\n"
         "  # precision: [single, double]\n\n";
}

std::string tests_text(const GuessedTests& tests) {
  auto text = prefixed_lines("# ", remarks_on(tests));
  if (tests.empty()) {
    return text +
           "# No tests were found, so cells end as 'built'. Name a command, or a GoogleTest binary:\n"
           "# test: ./run-tests\n# gtest: build/unit_tests\n";
  }
  text += script_entry("test", tests.commands);
  return tests.results.empty() ? text : text + formatted("results: [{}]\n", tests.results);
}

}  // namespace

std::string project_name_for(const fs::path& folder) {
  const auto unquoted =
      with_replaced(on_one_line(folder.filename().string()), R"(\xC2\xA0|\xE2\x80[\x98-\x9F]|`)", " ");
  return trim(unquoted).empty() ? "default" : shortened(trim(unquoted), 100);
}

std::string script_entry(const std::string& key, const Strings& commands) {
  return formatted("{}: |\n  {}\n", key, with_replaced(join(commands, "\n"), "\n", "\n  "));
}

std::string starter_matrix(const Starter& starter) {
  const auto& guess = starter.guess;
  auto text = formatted(
      "# archgrid's matrix for this {} project. 'archgrid plan' lists the cells, and 'archgrid run' runs them.\n"
      "version: 2\nname: {}\n\n"
      "# Where no host has a cell's card, its tests run on another card with that card's code and limits.\n"
      "rehearse: on\n\n",
      guess.style, encode(starter.name));
  text += axes_text(starter);
  text += formatted(
      "# For 'archgrid run --subset quick'.\nsubsets:\n  quick: {{arch: {}, toolkit: \"{}\"}}\n  full: all\n\n",
      starter.archs[0], starter.toolkits[0]);
  for (const auto& key : starter.advice.keys)
    text += prefixed_lines("# ", lines_of_guess(key.reason.choice, key.reason.candidates)) + "# " + key.line + "\n\n";
  text += prefixed_lines("# ", remarks_on(guess.build)) + script_entry("build", guess.build.commands);
  if (!guess.binaries.empty()) text += formatted("binaries: [\"{}\"]\n", guess.binaries);
  text += "\n" + tests_text(guess.test);
  text +=
      "# For a program that exits with 0 after an error:\n# fail_if: [CUDA error, falling back to CPU]\n\n"
      "# For each step.\ntimeout: {build: 1h, test: 30m}\n";
  // Steps start at the root of the repository otherwise.
  if (!starter.is_repository_root) text += "\n# Steps start in this folder.\nsource: .\n";
  return text;
}

std::string starter_remarks(const Starter& starter) {
  auto lines = remarks_on(starter.guess.build);
  append_all(lines, remarks_on(starter.guess.test));
  if (starter.guess.test.empty()) lines.emplace_back("No tests were found; add them to the file.");
  for (const auto& key : starter.advice.keys)
    append_all(lines, {key.reason.choice, formatted("  If the build needs it, remove the '# ' before: {}", key.line)});
  return prefixed_lines("", lines);
}

}  // namespace archgrid
