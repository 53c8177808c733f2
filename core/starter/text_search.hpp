#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/strings.hpp"

namespace archgrid {

// RE2 searches in a project's text, which may have any encoding.

bool text_has(std::string_view text, const std::string& pattern);

/// The first group of the first match; empty if there is none.
std::string first_capture(std::string_view text, const std::string& pattern);

/// The first group of every match, each once.
Strings distinct_captures(std::string_view text, const std::string& pattern);

/// All groups of every match.
std::vector<Strings> capture_rows(std::string_view text, const std::string& pattern);

std::string with_replaced(std::string text, const std::string& pattern, const std::string& replacement);

void append_distinct(Strings& list, std::string_view item);
void append_all(Strings& list, const Strings& items);

}  // namespace archgrid
