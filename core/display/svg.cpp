#include "core/display/svg.hpp"

#include "core/base/format.hpp"
#include "core/display/cell_look.hpp"
#include "core/display/cell_names.hpp"
#include "core/display/overall_look.hpp"
#include "core/display/xml.hpp"
#include "core/verdict/rehearsal_text.hpp"

namespace archgrid {

namespace {

constexpr int padding = 8;

struct Colours {
  const char* text;
  const char* fill;
};

/// Those of the pages' light theme.
Colours colours_of(const std::string& style) {
  static const std::map<std::string, Colours> colours{
      {"passed", {"#0b5126", "#d3f2dc"}}, {"failed", {"#8c1212", "#fbdcdc"}},    {"built", {"#1c3f7a", "#dfe9fb"}},
      {"known", {"#644700", "#fdeec4"}},  {"missed", {"#644700", "#fdeec4"}},    {"untested", {"#4a5261", "#eceef2"}},
      {"warned", {"#644700", "#fdeec4"}}, {"rehearsed", {"#0a4d57", "#d2f0f3"}}, {"differs", {"#644700", "#fdeec4"}},
      {"heading", {"#1b2130", "#ffffff"}}};
  return colours.at(style);
}

/// No font is known, so this allows for a wide one.
int width_for(const std::string& text) {
  const auto letters = std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0U) != 0x80; });
  return static_cast<int>(letters) * 7 + 2 * padding;
}

class Drawing {
 public:
  Drawing(const std::string& title, int width, int height) : root_(document_.append_child("svg")) {
    for (const auto& [name, value] : {std::pair{"xmlns", "http://www.w3.org/2000/svg"},
                                      {"role", "img"},
                                      {"font-size", "11"},
                                      {"font-family", "Verdana,DejaVu Sans,sans-serif"}})
      set_attribute(root_, name, value);
    root_.append_attribute("width") = width;
    root_.append_attribute("height") = height;
    set_text(root_.append_child("title"), title);
  }

  void box(int x, int y, int width, int height, const std::string& text, Colours colours) {
    auto rectangle = root_.append_child("rect");
    for (const auto& [name, value] : {std::pair{"x", x}, {"y", y}, {"width", width}, {"height", height}})
      rectangle.append_attribute(name) = value;
    set_attribute(rectangle, "fill", colours.fill);
    auto label = root_.append_child("text");
    label.append_attribute("x") = x + padding;
    label.append_attribute("y") = y + height / 2 + 4;
    set_attribute(label, "fill", colours.text);
    set_text(label, text);
  }

  std::string text() const { return xml_text(document_); }

 private:
  pugi::xml_document document_;
  pugi::xml_node root_;
};

}  // namespace

std::string badge_svg(const std::string& label, const std::vector<Cell>& cells, bool is_stale) {
  constexpr int height = 20;
  const auto look = look_of_all(cells, is_stale);
  const auto& words = look.detail;
  const auto name = shortened(label, 80);
  auto title = formatted("{}: {}", name, words);
  if (std::ranges::any_of(cells, was_rehearsed_on_card)) title += formatted(". {}", rehearsal_caveat);
  Drawing drawing(title, width_for(name) + width_for(words), height);
  drawing.box(0, 0, width_for(name), height, name, {"#ffffff", "#4a5261"});
  drawing.box(width_for(name), 0, width_for(words), height, words, colours_of(look.style));
  return drawing.text();
}

std::string grid_svg(const std::string& title, const CardGrid& grid) {
  constexpr int row_height = 26;
  const auto label_of = [&](const CardGrid::Row& row) {
    return shortened(join(value_phrases(row.values, grid.row_axes), ", "), 120);
  };
  const auto words_of = [](const CellLook& look) { return formatted("{} {}", look.symbol, shortened(look.word, 60)); };
  int label_width = 0;
  int column_width = width_for("✓ ran without a GPU");
  for (const auto& row : grid.rows) {
    label_width = std::max(label_width, width_for(label_of(row)));
    for (const Cell* cell : row.cells) column_width = std::max(column_width, width_for(words_of(grid.look_at(cell))));
  }
  for (const auto& column : grid.columns)
    column_width = std::max({column_width, width_for(shortened(column.title, 40)), width_for(column.cards)});
  const int width = std::max(label_width + column_width * static_cast<int>(grid.columns.size()),
                             grid.has_rehearsal ? width_for(rehearsal_caveat) : 0);
  const int height = row_height * static_cast<int>(grid.rows.size() + (grid.has_rehearsal ? 3 : 2));

  Drawing drawing(title, width, height);
  const auto heading = colours_of("heading");
  drawing.box(0, 0, width, height, "", heading);
  for (int column = 0; column < std::ssize(grid.columns); ++column) {
    const int x = label_width + column * column_width;
    drawing.box(x, 8, column_width, 20, shortened(grid.columns[column].title, 40), heading);
    drawing.box(x, 26, column_width, 20, grid.columns[column].cards, {"#596273", heading.fill});
  }
  int y = 2 * row_height;
  for (const auto& row : grid.rows) {
    drawing.box(0, y, label_width, row_height - 2, label_of(row), heading);
    int x = label_width;
    for (const Cell* cell : row.cells) {
      const auto look = grid.look_at(cell);
      drawing.box(x, y, column_width - 2, row_height - 2, words_of(look), colours_of(look.style));
      x += column_width;
    }
    y += row_height;
  }
  if (grid.has_rehearsal) drawing.box(0, y, width, row_height, rehearsal_caveat, {"#596273", heading.fill});
  return drawing.text();
}

}  // namespace archgrid
