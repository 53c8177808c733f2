#include "core/display/markdown.hpp"

#include <re2/re2.h>

#include "core/base/format.hpp"
#include "core/base/terminal_text.hpp"
#include "core/display/cell_look.hpp"
#include "core/verdict/rehearsal_text.hpp"

namespace archgrid {
namespace {

/// More backticks than the text has in a row, so that nothing in it can end the code.
std::string fence_for(const std::string& text, std::size_t least) {
  std::size_t row = 0;
  for (const char letter : text) {
    row = letter == '`' ? row + 1 : 0;
    least = std::max(least, row + 1);
  }
  std::string fence(least, '`');
  return fence;
}

/// In a table, a bar ends a cell even inside code.
std::string table_code(const std::string& text) {
  auto code = trim(text).empty() ? "" : markdown_code(plain_text(text));
  RE2::GlobalReplace(&code, R"(\|)", R"(\\|)");
  return code;
}

/// A look's words may hold a card's name, which is an agent's word.
std::string plain_words(std::string text) {
  static const RE2 markup(R"([^A-Za-z0-9 ,-])");
  RE2::GlobalReplace(&text, markup, " ");
  return text;
}

/// "CUDA 13 precision=double".
std::string markdown_row_label(Values values, const CardGrid& grid) {
  Strings words;
  if (grid.row_key == "toolkit" && values.contains("toolkit"))
    words.push_back("CUDA " + on_one_line(values.extract("toolkit").mapped()));
  if (!values.empty()) words.push_back(describe(values, grid.row_axes));
  return join(words, " ");
}

}  // namespace

std::string markdown_code(const std::string& text) {
  const auto line = join(split(text, "\r\n"), " ");
  return contains(line, '`') ? formatted("{0} {1} {0}", fence_for(line, 1), line) : formatted("`{}`", line);
}

std::string markdown_code_block(const std::string& text) {
  return formatted("{0}\n{1}\n{0}\n", fence_for(text, 3), text);
}

std::string grid_markdown(const CardGrid& grid) {
  std::string text = "| |";
  std::string rule = "|---|";
  for (const auto& column : grid.columns) {
    text += formatted(" {} {} |", table_code(column.name), column.cards);
    rule += "---|";
  }
  text += "\n" + rule + "\n";
  for (const auto& row : grid.rows) {
    text += formatted("| {} |", table_code(markdown_row_label(row.values, grid)));
    for (const Cell* cell : row.cells) {
      const auto look = grid.look_at(cell);
      text += formatted(" {} {} |", look.symbol, plain_words(look.word));
    }
    text += "\n";
  }
  return grid.has_rehearsal ? formatted("{}\n{}\n", text, rehearsal_caveat) : text;
}

}  // namespace archgrid
