#pragma once

#include <string>

#include "core/display/card_grid.hpp"

namespace archgrid {

// Users' text goes into Markdown only as code, where nothing is markup, a mention or a link.

std::string markdown_code(const std::string& text);
std::string markdown_code_block(const std::string& text);

std::string grid_markdown(const CardGrid& grid);

}  // namespace archgrid
