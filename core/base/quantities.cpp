#include "core/base/quantities.hpp"

#include <map>

#include <re2/re2.h>

#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "core/base/strings.hpp"

namespace archgrid {

std::int64_t parse_size(std::string_view option, const std::string& text) {
  static const RE2 size(R"((\d{1,6}(?:\.\d+)?) ?([kmgt])(?:i?b)?)");
  double number = 0;
  char unit = 0;
  if (text == "0") return 0;
  if (!RE2::FullMatch(lowercase(trim(text)), size, &number, &unit))
    throw InputError(formatted("{} {}: expected a size with its unit, such as 50G", option, shortened(text, 40)));
  return static_cast<std::int64_t>(
      number * static_cast<double>(std::int64_t{1024} << (10 * std::string_view("kmgt").find(unit))));
}

Milliseconds parse_duration(std::string_view option, const std::string& text) {
  static const RE2 duration(R"(([1-9]\d{0,4}) ?(s|m|min|h|d|days?))");
  static const std::map<char, std::int64_t> seconds_in{{'s', 1}, {'m', 60}, {'h', 3600}, {'d', 86'400}};
  std::int64_t number = 0;
  std::string unit;
  if (!RE2::FullMatch(text, duration, &number, &unit))
    throw InputError(formatted("{} {}: expected a time such as 30m, 12h or 90d", option, shortened(text, 40)));
  return std::chrono::seconds(number * seconds_in.at(unit[0]));
}

}  // namespace archgrid
